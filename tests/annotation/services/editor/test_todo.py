from annotation.services.editor import editing, todo
from tests.editing import edit, started, texts
from tests.matched import FRIENDLY


def proposed(draft, action):
    return [it for it in todo.of(draft).proposals if it.edit.action == action]


def test_a_duplicate_is_proposed_as_a_merge_that_can_go_either_way(matched, analyst):
    draft = started(matched, analyst)
    edit(draft, analyst, "add", text="The staff were very friendly.", polarity="positive")
    (merge,) = proposed(draft, "merge")
    assert merge.opposite.edit.ids == merge.edit.ids[::-1]
    editing.apply(draft, analyst, merge.edit, draft.revision)
    assert len({FRIENDLY, "The staff were very friendly."} & set(texts(draft))) == 1
    assert proposed(draft, "merge") == []


def test_a_skipped_addition_does_not_come_back_in_other_words(matched, analyst):
    def about_breakfast():
        return [it for it in proposed(draft, "add") if "breakfast" in it.edit.text]

    draft = started(matched, analyst)
    (addition,) = about_breakfast()
    todo.dismiss(draft, addition.key)
    assert about_breakfast() == []
    todo.recall(draft)
    assert about_breakfast() == [addition]
