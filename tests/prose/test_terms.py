import pytest

from ultimatethinking.prose.terms import MOST_TERMS, is_routine, terms, terms_of_chunk


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        ("caching", "The caches are cold."),
        ("retried", "It retries twice."),
        ("file status", "getFileStatus() is slow"),
        ("maxSize", "max_size = 20"),
        ("http server", "class HTTPServer"),
        ("pool", "see src/db/pool.py:42"),
        ("url", "two URLs"),
        ("cafe", "Café"),
        ("pool", "the pool’s limit"),
        ("连接池", "数据库连接池已满"),
        ("池", "连接池"),
        ("タイムアウト", "接続がタイムアウトする"),
        ("연결", "연결이 끊어졌다"),
        ("redis", "使用Redis缓存"),
        ("ПУЛ", "пул соединений"),
        ("pool", "ｐｏｏｌ"),
    ],
)
def test_a_text_has_the_terms_by_which_people_ask_for_it(asked, written):
    assert terms(asked)
    assert set(terms(asked)) <= set(terms(written))


def test_grammar_and_punctuation_give_no_terms():
    assert terms("It isn't that, is it? -- ___ \0 \ud800") == []


def test_a_version_is_one_term():
    assert terms("Netty 4.1.46.") == ["netti", "4.1.46"]


def test_routine_words_are_told_from_a_subject():
    found = terms("Investigating 3 failures: 404 from the gateway")
    assert [term for term in found if not is_routine(term)] == ["404", "gateway"]


@pytest.mark.parametrize(
    "chunk", ["max_size=20;", "pool's", "pool’s→queue", "v4.1.46—slow", "900×0.35", "it'd’ve"]
)
def test_an_ascii_word_has_the_same_terms_beside_another_script(chunk):
    assert terms(f"{chunk},пул") == [*terms(chunk), "пул"]


def test_a_long_thought_is_read_whole_and_a_huge_one_in_part():
    words = [str(number) for number in range(10_000, 18_000)]
    assert terms(" ".join(words[:5000])) == words[:5000]
    assert words[-1] not in terms(" ".join(words))
    assert len(terms("连接池 " * 12_000)) == MOST_TERMS
    assert len(terms_of_chunk("连接池" * 16_000)) <= MOST_TERMS


def test_text_that_normalization_expands_is_cut():
    assert len(terms("\ufdfa")) == 4
    assert len(terms("\ufdfa" * 1000)) < 1000
    assert terms("괜찮" * 999 + "닭")[-1] == "찮닭"
