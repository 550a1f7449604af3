"""One spelling for the rules to read. Each character stays in its place, so offsets carry over."""

from string import ascii_lowercase, ascii_uppercase

_TRADITIONAL = (
    "後后 週周 個个 禮礼 號号 點点 鐘钟 時时 兩两 幾几 來来 過过 這这 間间 陣阵 會会 兒儿 剛刚 纔才 現现 從从 "
    "開开 節节 國国 慶庆 聖圣 誕诞 農农 曆历 歷历 陰阴 陽阳 臘腊 婦妇 勞劳 動动 親亲 師师 萬万 雙双 復复 裡里 "
    "裏里 頭头 當当 還还 與与 內内 約约 將将 準准 備备 計计 劃划 畫画 記记 說说 經经 總总 慣惯 歡欢 線线 樓楼 "
    "門门 電电 臺台 車车 機机 場场 條条 議议 見见 題题 幹干 麼么 麽么 嗎吗 沒没 別别 給给 氣气 長长 屆届 歲岁 "
    "團团 飯饭 著着 遊游 進进 數数 為为 爲为 於于 處处 確确 證证 聽听 發发 產产 統统 該该 碼码 選选 員员 區区 "
    "館馆 廳厅 邊边 隻只 張张 種种 塊块 聲声 報报 圍围 傑杰 倫伦 滿满 盡尽 閏闰 終终 覺觉 們们 試试 須须 請请"
)
_PLAIN = {
    **{code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **str.maketrans(ascii_uppercase, ascii_lowercase),
    **str.maketrans("\u3000\xa0\u202f\t’‘–—〜", "    ''--~"),
    **{ord(pair[0]): pair[1] for pair in _TRADITIONAL.split()},
}


def simplify(text: str) -> str:
    return text.translate(_PLAIN)
