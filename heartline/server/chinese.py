"""The failures of daily use, said in Chinese for the page and the terminal alike.

The library's errors are English, and each is known here by a few of its words.
"""

import re

_WHERE = "（网页的“设置”，或 heartline connect 命令）"
# The first that matches is used.
_SENTENCES = {
    r"Using SmolLM2": f"默认模型下载不了，暂由一个不懂中文、也记不下事的小模型顶替。请另接一个模型{_WHERE}。",
    r"she recalls by words and dates": "嵌入模型暂时用不了，她先只按字词和日期回忆。",
    r"will be written later": "她暂时没能整理刚才的对话，之后会补上。",
    r"^Cannot download": f"模型下载不了。可以用 HF_ENDPOINT 指定镜像，或另接一个模型{_WHERE}。",
    r"^Cannot reach": f"连不上模型。请检查网络和接口地址{_WHERE}。",
    r"API key \(HTTP 401\)": f"API 密钥不对，或者还没有填。请重新填写{_WHERE}。",
    r"\(HTTP 402\)": "模型账户的余额不足。",
    r"\(HTTP 404:": f"模型名称或接口地址不对。请重新填写{_WHERE}。",
    r"\(HTTP 429\)": "请求太频繁，或者额度用完了。请稍后再试。",
    r"\(HTTP 5\d\d\):": "模型服务出了故障。请稍后再试。",
    r"did not answer in time|broke off": "模型没有答完。请再试一次。",
    r"its content filter": "这条回复被模型服务的内容审核拦下了。",
    r"^The (message|line) is too long|^The request is wrong at text: .* at most": "太长了，请分几次发。",
    r"^Too many (requests|replies)": "发得太快了，请稍等一下。",
}


def with_chinese(line: str) -> str:
    """The English follows, since it holds the address, the limit or the provider's own words."""
    sentence = next((said for words, said in _SENTENCES.items() if re.search(words, line)), None)
    return f"{sentence} {line}" if sentence else line
