from annotator.pipelines.pathways.chaining import learn_chains
from inference.chains.links import Post
from inference.chains.proposer import proposer_in

SENTENCES = {
    "I failed my chemistry exam.": ["a.study_work"],
    "Anyway.": [],
    "My girlfriend left me last week.": ["a.emotional"],
    "Nobody will ever love me again.": ["b.overgeneralization"],
    "I am too stupid for university.": ["b.labeling"],
}
TEXT = " ".join(SENTENCES)
UNITS = [
    {"start": (start := TEXT.index(text)), "end": start + len(text), "labels": labels}
    for text, labels in SENTENCES.items()
]


def rows(chains):
    splits = ["train"] * 30 + ["test"]
    return [{"text": TEXT, "units": UNITS, "split": split, "chains": chains} for split in splits]


def test_a_study_gets_a_proposer_of_its_own_only_from_chains_that_it_would_have_missed(
    study, tmp_path
):
    assert learn_chains(study, rows(None), tmp_path) is None
    assert not learn_chains(study, rows([[0, 4], [2, 3]]), tmp_path)["is_own"]
    assert not list(tmp_path.iterdir())

    figures = learn_chains(study, rows([[0, 2, 3, 4]]), tmp_path)
    assert figures == {"posts": 22, "is_own": True, "test": 1}
    post = Post([text for text, labels in SENTENCES.items() if labels], "aabb")
    assert proposer_in(tmp_path).propose([post]) == [[[0, 1, 2, 3]]]
