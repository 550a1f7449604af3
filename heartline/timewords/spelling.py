"""One spelling for the rules to read. Each character stays in its place, so offsets carry over."""

from string import ascii_lowercase, ascii_uppercase

# Only the characters that some rule mentions.
_TRADITIONAL = (
    "後后 週周 個个 禮礼 號号 點点 鐘钟 時时 兩两 幾几 來来 過过 這这 間间 陣阵 會会 兒儿 剛刚 纔才 現现 "
    "從从 開开 節节 國国 慶庆 聖圣 誕诞 農农 曆历 歷历 陰阴 陽阳 臘腊 婦妇 勞劳 動动 親亲 師师 萬万 雙双 "
    "復复 裡里 裏里 頭头 當当 還还 與与 內内 約约 將将 準准 備备 計计 劃划 記记 說说 經经 總总 慣惯 歡欢 "
    "線线 樓楼 門门 電电 臺台 車车 機机 場场 條条 議议 見见 題题 幹干 麼么 麽么 嗎吗 沒没 別别 給给 氣气 "
    "長长 歲岁 飯饭 著着 遊游 數数 為为 爲为 於于 證证 發发 產产 該该 碼码 選选 區区 館馆 廳厅 邊边 隻只 "
    "塊块 報报 圍围 傑杰 倫伦 終终 們们 請请 業业 樂乐 習习 買买 傷伤 體体 妳你 倆俩 養养 軍军 劇剧 醫医 "
    "華华 厭厌 廁厕 獎奖 學学 宮宫 對对 帶带 廣广 懷怀 換换 無无 舊旧 術术 櫃柜 樹树 樣样 檔档 橋桥 潤润 "
    "漲涨 愛爱 環环 離离 級级 紀纪 練练 結结 網网 聯联 聰聪 臉脸 藥药 訂订 討讨 講讲 許许 語语 誤误 課课 "
    "賦赋 賽赛 趕赶 轉转 輕轻 邁迈 銀银 鋪铺 錯错 問问 隨随 難难 頓顿 預预 風风 飛飞 餅饼 馬马 馳驰 驗验 "
    "鵝鹅 黃黄 齡龄 龍龙 黨党 財财 餘余 際际 屆届 "
)
_PLAIN: dict[int, str | int] = {
    **{code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **str.maketrans(ascii_uppercase, ascii_lowercase),
    **str.maketrans("\u3000\xa0\u202f\t’‘–—〜", "    ''--~"),
    **{ord(pair[0]): pair[1] for pair in _TRADITIONAL.split()},
}


def simplify(text: str) -> str:
    return text.translate(_PLAIN)
