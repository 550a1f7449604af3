"""Short ways to say things to her, and to see what she keeps."""

EVER = ("2000-01-01", "2100-01-01")


def tell(her, text, reflection=None, **options):
    """One turn, with its reflection done."""
    if reflection is not None:
        her.reflections[text] = reflection
    reply = her.chat(text, **options)
    her.flush()
    return reply


def texts(records):
    return [record.text for record in records]


def diary(her, role=None, **options):
    return [memory.text for memory in her.diary(*EVER, **options) if role in (None, memory.role)]


def files_holding(folder, text):
    return [path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]
