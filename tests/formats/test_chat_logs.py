import csv
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartline.errors import InputError
from heartline.formats.timestamps import parse_time
from tests.formats.samples import CSV_LOG, TAVERN_CHAT, ZONE, read, write


@pytest.mark.parametrize(
    "spelling",
    [
        1709557500000,
        "1709557500000",
        1709557500,
        "March 4, 2024 9:05pm",
        "2024-03-04@21h05m00s",
        "2024-3-4 @21h 05m 00s 0ms",
        "2024-03-04@21h05m00s000ms",
        "2024-03-04T13:05:00.000Z",
        "2024-03-04 21:05",
        "2024/3/4 21:05",
        "2024年3月4日 下午9:05",
        "２０２４－０３－０４ ２１：０５",
        "Mon Mar 04 2024 22:05:00 GMT+0900 (Japan Standard Time)",
        "45355.878472",
        "20240304210500",
    ],
)
def test_date_spellings(spelling):
    assert parse_time(spelling, ZONE, "here") == datetime(2024, 3, 4, 21, 5, tzinfo=ZONE)


@pytest.mark.parametrize(
    "spelling", ["21:05", "March 4", "soon", "2024-02-30", "7", "2024-03-04 21:05 XYZ", None]
)
def test_a_time_is_never_guessed(spelling):
    with pytest.raises(InputError, match=r"here: .*time"):
        parse_time(spelling, ZONE, "here")


def test_sillytavern_keeps_the_chosen_swipe(tmp_path):
    contents = read(write(tmp_path / "chat.jsonl", TAVERN_CHAT))
    assert contents.name == "Ada Quill" and not contents.remarks.skipped
    assert [(m.role, m.text) for m in contents.messages] == [
        ("assistant", "Come in."),
        ("user", "前天去爬山了"),
        ("assistant", "Which peak?"),
    ]


def test_a_chub_export_without_a_header(tmp_path):
    row = {"name": "A", "send_date": 1709557500000, "mes": {"message": "Hi."}}
    assert [m.text for m in read(write(tmp_path / "chat.txt", [row])).messages] == ["Hi."]


VARIANTS = {
    "bom.csv": "\ufeff" + CSV_LOG.replace("\n", "\r\n\r\n"),
    "semicolon.csv": CSV_LOG.replace(",", ";").replace("; ", ", "),
    "我的 聊天.CSV": "Chat export\n\n" + CSV_LOG.replace("time,role,text", "时间, Role ,内容") + ",,\n",
    "day-first.csv": CSV_LOG.replace("2025-04-20", "20/04/2025"),
    "month-first.csv": CSV_LOG.replace("2025-04-20", "4/20/2025"),
    "two-columns.csv": CSV_LOG.replace("time,", "date,time,").replace("-20 ", "-20,"),
    "cr.jsonl": '{"time": 1745154300, "role": "user", "text": "前天去爬山了, 很累"}\r'
    '{"time": 1745154360, "role": "assistant", "text": "哪座山？"}',
    "array.jsonl": '[{"time": 1745154300, "role": "user", "text": "前天去爬山了, 很累"},\n'
    '{"time": 1745154360, "role": "assistant", "text": "哪座山？"}]',
    "newest-first.jsonl": [
        {"timestamp": "2025-04-20T13:06:00Z", "role": "AI", "content": "哪座山？"},
        {"time": "2025-04-20T21:05", "role": "User", "text": "前天去爬山了, 很累"},
    ],
}


@pytest.mark.parametrize("name", VARIANTS)
def test_files_as_people_save_them(tmp_path, name):
    contents = read(write(tmp_path / name, VARIANTS[name]))
    assert contents.messages == read(write(tmp_path / "clean.csv", CSV_LOG)).messages
    assert len(contents.messages) == 2 and not contents.remarks.skipped


def test_an_ambiguous_date_needs_the_option(tmp_path):
    path = write(tmp_path / "a.csv", CSV_LOG.replace("2025-04-20", "03/04/2025"))
    with pytest.raises(InputError, match=r"line 2: .*03/04/2025.*--date-order"):
        read(path)
    assert [read(path, date_order=order).messages[0].time.month for order in ("dmy", "mdy")] == [4, 3]


def test_another_encoding_needs_the_option(tmp_path):
    path = write(tmp_path / "a.csv", CSV_LOG.encode("gbk"))
    with pytest.raises(InputError, match="--encoding"):
        read(path)
    assert read(path, encoding="gbk").messages[1].text == "哪座山？"


def test_a_bad_line_costs_only_itself(tmp_path):
    whole = write(tmp_path / "a.jsonl", TAVERN_CHAT[:4]).read_bytes()
    contents = read(write(tmp_path / "a.jsonl", b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n")[:-20]))
    assert len(contents.messages) == 2
    assert "a.jsonl, line 4: broken JSON" in contents.remarks.skipped[0]

    rows = CSV_LOG.splitlines()
    lines = [rows[0], '2025-04-20,user,"stray', rows[1], "never,user,a", "2025-04-20,cat,a", rows[2]]
    contents = read(write(tmp_path / "a.csv", "\n".join(lines)))
    assert len(contents.messages) == 2
    assert [line.split("line ")[1][0] for line in contents.remarks.skipped] == ["2", "4", "5"]


def test_a_folder_of_branches_holds_each_message_once(tmp_path):
    write(tmp_path / "a.jsonl", TAVERN_CHAT)
    write(tmp_path / "a - Branch #1.jsonl", TAVERN_CHAT[:3])
    assert len(read(tmp_path).messages) == 3


texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r\0"), min_size=1).filter(
    str.strip
)


@given(st.lists(texts, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_text_survives_csv_and_repeats_stay_apart(tmp_path_factory, said, delimiter):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [("time", "role", "text"), *(("2025-01-01", "user", text) for text in said * 2)]
        csv.writer(file, delimiter=delimiter).writerows(rows)
    messages = read(path).messages
    assert [m.text for m in messages] == [text.strip() for text in said * 2]
    assert len({m.id for m in messages}) == len(messages)
