from dataclasses import replace

import numpy as np

from inference.chains.fitting import Example, fit, share_right
from inference.chains.links import Post
from inference.chains.proposer import proposer_in, shipped_proposer
from inference.encoders.embeddings import MemoryCache

EVENTS = ["I failed my chemistry exam.", "My girlfriend left me last week."]
BELIEFS = ["Nobody will ever love me again.", "I am too stupid for university."]
TWO = Post([*EVENTS, *BELIEFS], "aabb")


def test_each_belief_joins_its_event_and_one_story_stays_whole():
    chinese = Post(
        [
            "我化学考试挂了。",
            "我太笨了，不配上大学。",
            "女朋友上周离开了我。",
            "再也不会有人爱我了。",
        ],
        "abab",
    )
    one = Post([EVENTS[0], BELIEFS[1], "I cried all night."], "abc")
    assert shipped_proposer().propose([TWO, chinese, one, Post([], [])]) == [
        [[0, 3], [1, 2]],
        [[0, 1], [2, 3]],
        [[0, 1, 2]],
        [[]],
    ]


def test_a_team_that_keeps_such_posts_whole_teaches_the_proposer_to(tmp_path):
    examples, cache = [Example(TWO, [range(4)])] * 30, MemoryCache()
    assert share_right(shipped_proposer(), examples, cache) < 1
    fit(shipped_proposer(), examples, cache).save(tmp_path)
    assert share_right(proposer_in(tmp_path), examples, cache) == 1


def test_an_eager_proposer_still_gives_each_chain_an_event_and_a_belief():
    eager = replace(shipped_proposer(), cut_weights=np.array([0, 0, 0, 0, 1]))
    post = Post([*EVENTS, *BELIEFS] * 5, "aabb" * 5)
    [chains] = eager.propose([post])
    assert sorted(unit for chain in chains for unit in chain) == list(range(20))
    assert all({post.roots[unit] for unit in chain} == {"a", "b"} for chain in chains)
