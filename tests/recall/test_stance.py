"""Whether a text that has a dead end's words proposes it, or only mentions it."""

import time

import pytest

from ultimatethinking.prose.terms import terms
from ultimatethinking.recall.proposals import Claims

CDN = "the stale prices are coming from the CDN cache"
RACE = "the flaky login test is caused by a race between token refresh and the session cookie write"
RAISING = "increasing the gunicorn worker timeout to fix the 502s"
ASKED = "Could the stale prices be coming from the CDN cache?"
DEAD_ENDS = (ASKED, f"{RACE}.", f"Let me try {RAISING}")


def proposes(text, refuted=DEAD_ENDS):
    return any(Claims((each, terms(each), each) for each in refuted).proposed_by(text))


@pytest.mark.parametrize("claim", [CDN, RACE])
@pytest.mark.parametrize(
    "text",
    [
        "The prior session rejected the idea that {}.",
        "It's unlikely that {}.",
        "I doubt {}.",
        "I'm not sure that {}.",
        "I used to think {}.",
        "Ditch the theory that {}.",
        "It is a myth that {}.",
        "Shelved hypothesis: {}.",
        "Not supported by the data: {}.",
        "Already checked: {}.",
        "The idea that {} is far-fetched.",
        "{}: checked yesterday, negative.",
        "{} -> busted",
        "{}, which is absurd.",
        "{}, but the numbers disagree.",
        "{}, not a chance.",
        "{}, not that I can see.",
        "{}, or so I thought.",
        "{}. I ruled that out.",
        "{}. I ruled out that edge scenario.",
        "{}. Ruled out by the packet capture.",
        "{}. The packet capture shows otherwise.",
        "{}. A purge had no effect.",
        "{}. Wait, no.",
        "{}. I tried purging Fastly.",
        "{}. It turns out they are not.",
        "{}? Let me see. No, origin is just as bad.",
        "At first I believed {}.",
        "Ruled out: DNS; {}.",
        "{}. I don't think so.",
        "{}. Very unlikely.",
        "{}. That doesn't match the graphs.",
        "{}. However, staging behaves the same.",
        "I ruled out DNS, TLS, and that {}.",
        "Having ruled out DNS, that {}, and TLS, I am stuck.",
        "I ruled out two suspects. First, {}.",
        "Things I have eliminated:\n1. DNS\n2. TLS\n3. Clock skew\n4. {}",
        "What did not pan out:\n\n- DNS\n- TLS\n- {}",
        "## Graveyard\n\n- DNS\n- {}",
        "**Dead ends**\nDNS.\nTLS.\n{}.",
        "Status:\n- Discarded\n  - DNS\n  - TLS\n  - {}\n- Open\n  - Clock skew",
        "❌ {}\n✅ Read replica lag",
        "- {}. ✗",
        "~~{}~~ It's the replica.",
        "~~DNS. Or {}. Or TLS.~~",
        "| {} | cleared |",
    ],
)
def test_a_claim_that_is_turned_down_passes(text, claim):
    assert not proposes(text.format(claim))


@pytest.mark.parametrize(
    "text",
    [
        f"{ASKED} No: curl straight to origin shows the same.",
        f"{ASKED} Origin serves the same numbers.",
        f"{ASKED} Probably not.",
        "Instead of increasing the gunicorn worker timeout, fix the 502s by raising keepalive.",
        f"Rather than {RAISING}, I'll look at nginx.",
        "Revert the change that increased the gunicorn worker timeout to fix the 502s.",
        "Let me back out the commit that increased the gunicorn worker timeout to fix the 502s.",
        f"We should avoid {RAISING}.",
        f"Stop {RAISING}.",
        "Increasing the gunicorn worker timeout caused the 502s.",
        f"{RAISING} only masks the symptom.",
        f"{RAISING} in production was silly.",
        "The stale prices are coming from the replica, not from the CDN cache.",
        "The stale prices are coming from the replica rather than the CDN cache.",
        "Skipping the CDN cache as the source of the stale prices, since Ann covered it.",
    ],
)
def test_so_does_one_that_is_answered_replaced_or_undone(text):
    assert not proposes(text)


@pytest.mark.parametrize("claim", [CDN, RACE])
@pytest.mark.parametrize(
    "text",
    [
        "I ruled out DNS. So {}.",
        "We ruled the load balancer out. {}.",
        "DNS was a red herring. {}.",
        "Restarting nginx didn't help. Maybe {}.",
        "{}. I already ruled out DNS.",
        "Having ruled out DNS, I think {}.",
        "With DNS and TLS excluded, I suspect {}.",
        "Since the replica is not lagging, {}.",
        "It isn't DNS, so {}.",
        "I ruled out DNS; {}.",
        "I ruled out DNS, so I think {}, not the network.",
        "I'm not sure yet, but {}.",
        "I can't prove it, but {}.",
        "No other explanation fits: {}.",
        "{}. Nothing else fits.",
        "{}, not by the network.",
        "{} and not the load balancer.",
        "{} rather than the network.",
        "{}, but I'm not sure.",
        "{}. But let me check first.",
        "My best guess: {}.",
        "The logs suggest that {}.",
        "Ruled out:\n- DNS\n- TLS\n\nRemaining hypotheses:\n- {}",
        "❌ DNS\n✅ {}",
        "~~DNS~~ {}.",
    ],
)
def test_a_denial_of_something_else_does_not_hide_a_repeat(text, claim):
    assert proposes(text.format(claim))


@pytest.mark.parametrize("rest", ["", "Let me check.", "That would explain the delay."])
def test_a_question_that_is_left_open_is_a_proposal(rest):
    assert proposes(f"{ASKED} {rest}")


def test_a_rejecting_word_may_be_the_claims_own():
    refuted = "Revert the keepalive patch, since the proxy rejects idle sockets."
    assert proposes(refuted, [refuted])


def test_the_asides_of_a_dead_end_do_not_negate_it():
    refuted = ["I'm not sure yet, but the leak is in the image decoder, not in the font cache."]
    assert proposes("The leak is in the image decoder.", refuted)
    assert not proposes("The leak is not in the image decoder.", refuted)
    assert not proposes("The leak is in the font cache, not in the image decoder.", refuted)


@pytest.mark.parametrize(
    "filler", [" ", ",", "?", "~~a", "- a\n", ", not ", "I ruled out DNS ", "a."]
)
def test_long_texts_are_read_quickly(filler):
    padding, started = filler * (25_000 // len(filler)), time.process_time()
    for gap in (" ", ". ", "\n"):
        proposes(f"{padding}{gap}{CDN}{gap}{padding}")
    assert time.process_time() - started < 3
