import json

import pytest
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from heartline.models.tokenizer import GENERAL, SENTENCEPIECE, copy_tokenizer, open_tokenizer

TEXTS = ["the cat sat on the mat", "团子 sat on 团子的垫子", "that hat", "a yak ☃", ""]


@pytest.fixture
def publish(tmp_path):
    """Both files of one vocabulary, numbered differently, as XLM-RoBERTa's are."""
    folder = tmp_path / "source"
    folder.mkdir()
    with (folder / SENTENCEPIECE).open("wb") as file:
        SentencePieceTrainer.train(
            sentence_iterator=iter(TEXTS[:3]), model_writer=file, hard_vocab_limit=False, minloglevel=2
        )
    pieces = SentencePieceProcessor(str(folder / SENTENCEPIECE))
    learnt = [[pieces.id_to_piece(n), pieces.get_score(n)] for n in range(3, len(pieces))]

    def write(more_pieces=(), added_words=()):
        vocabulary = [[name, 0.0] for name in ("<s>", "<pad>", "</s>", "<unk>")] + learnt + list(more_pieces)
        flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
        added = [(1, "<pad>", True), *((len(vocabulary), word, False) for word in added_words)]
        general = {
            "version": "1.0",
            "added_tokens": [{"id": n, "content": word, "special": mark} | flags for n, word, mark in added],
            "model": {"type": "Unigram", "unk_id": 3, "vocab": vocabulary},
            "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
            "post_processor": {"type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2]},
        }
        (folder / GENERAL).write_text(json.dumps(general))
        return folder

    return write


@pytest.mark.parametrize(
    ("changes", "kept"),
    [
        ({}, SENTENCEPIECE),
        ({"more_pieces": [["▁yak", -1.0]]}, GENERAL),
        ({"added_words": ["yak"]}, GENERAL),
    ],
)
def test_the_lighter_file_is_kept_only_where_it_gives_the_same_ids(tmp_path, publish, changes, kept):
    source = publish(**changes)
    copy_tokenizer(source, tmp_path)
    (source / SENTENCEPIECE).unlink()
    ours, theirs = open_tokenizer(tmp_path), open_tokenizer(source)
    assert [name for name in (SENTENCEPIECE, GENERAL) if (tmp_path / name).exists()] == [kept]
    assert (ours.opening, ours.closing) == (0, 2)
    assert [ours.of(text) for text in TEXTS] == [theirs.of(text) for text in TEXTS]
