def next_step(person, study):
    return [step.title for step in person.gets("dashboard", study).context["steps"]][:1]


def test_the_overview_names_the_next_thing_to_do(study, ada, jia, jon, sara):
    assert (next_step(ada, study), next_step(jia, study)) == (["Import posts"], [])
    item = ada.adds_post(study, "I cried.")
    assert next_step(jia, study) == ["Label posts"]
    jia.submits(item, {0: "a"})
    jon.submits(item, {0: "c"})
    assert next_step(sara, study) == ["Review"]
    sara.decides(item, {0: "c"})
    assert next_step(sara, study) == ["Findings"]


def test_each_role_has_only_its_own_links(study, ada, jia, sara):
    menus = {person: person.gets("guide", study).context["menu"] for person in (ada, jia, sara)}
    assert [len([link for stage in menu for link in stage.links]) for menu in menus.values()] == [
        21,
        6,
        14,
    ]
    assert [stage.heading for stage in menus[ada] if stage.is_current] == ["Prepare"]
    assert not any(stage.heading for stage in menus[jia])
