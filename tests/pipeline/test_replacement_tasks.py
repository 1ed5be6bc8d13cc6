from morphgrid.pipeline.results.plan import Plan
from morphgrid.recipe.loading import load_recipe


def test_only_the_tasks_that_read_users_text_get_the_table_and_only_if_it_is_given(tmp_path):
    def readers(more):
        (tmp_path / "mine.yaml").write_text(f"extends: demo\noutside: {{other: {{test: hyp}}}}\n{more}")
        tasks = Plan(load_recipe(tmp_path / "mine.yaml").study()).tasks()
        return {type(task).__name__ for task in tasks if getattr(task, "replacements", None)}

    assert readers("") == set()
    assert readers("replacements: table.tsv") == {"PrepareSpeech", "Normalize", "ReadOutside"}
