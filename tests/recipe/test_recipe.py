import re
from itertools import chain

import pytest

from morphgrid.engine.task import needs, with_needs
from morphgrid.errors import UserError
from morphgrid.experiment.running import Run
from morphgrid.files import write_lines
from morphgrid.pipeline.decoding.choice import Choose
from morphgrid.pipeline.decoding.weights import Weigh
from morphgrid.pipeline.results.plan import Plan
from morphgrid.recipe.loading import load_recipe
from morphgrid.recipe.reference import page
from morphgrid.resources import ROOT

DEMO = ROOT / "recipes/demo.yaml"


@pytest.fixture
def recipe(tmp_path):
    def load(text, *settings):
        (tmp_path / "mine.yaml").write_text(f"extends: demo\n{text}", encoding="utf-8")
        return load_recipe(tmp_path / "mine.yaml", settings)

    return load


@pytest.mark.parametrize(
    "path",
    sorted(
        path for path in (ROOT / "recipes").glob("*.yaml") if path.stem not in ("standard", "any_language")
    ),
    ids=lambda path: path.stem,
)
def test_no_task_needs_a_later_stage_or_lies_inside_another(path):
    tasks = Plan(load_recipe(path).study()).tasks()
    names = {task.name for task in tasks}
    for task in tasks:
        assert all(need.stage <= task.stage for need in needs(task)), task.name
        assert not any(name.startswith(f"{task.name}/") for name in names)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lms:\n  kn3:\n    ordr: 2", "mine.yaml:4: lms.kn3.ordr: unknown key. Did you mean 'order'?"),
        ("lms: {kn3: {smoothing: kneser_ney}}", "'kneser_ney' is unknown. Did you mean 'kneser-ney'?"),
        ("lms: {kn3: {order: three}}", "mine.yaml:2: lms.kn3.order: Input should be a valid integer"),
        ("lms: {kn3: {order: 11}}", "less than or equal to 10"),
        (
            "grid:\n- units: [word, sylable]",
            "mine.yaml:3: grid.0.units: 'sylable' is not in `units`. Did you mean 'syllable'?",
        ),
        ("units: {../up: {kind: word}}", "this name is used for a folder"),
        ("units: {syllable: {size: 5}}", "'syllable' has no use for this key"),
        ("units: {new: {marks: left}}", "mine.yaml:2: units.new.kind: this key is required"),
        ("acoustic: {decode: tri9}", "no model is named 'tri9'"),
        ("lms: {kn3: {sweep: {order: [2, 11]}}}", "mine.yaml:2: lms.kn3.sweep.order: Input should be less"),
        ("lms: {kn3: {text: fortune}}", "Did you mean 'fortunes'?"),
        ("units: {syllable: {marks: none}}", "needs a `vocabulary` rescoring"),
        ("seed: 1\nseed: 2", "mine.yaml:3: the key 'seed' is given twice"),
        ("lms: [", "this is not YAML"),
        ("seed: &a [*a]", "may nest"),
    ],
)
def test_a_mistake_is_refused_with_its_place(recipe, text, message):
    with pytest.raises(UserError, match=re.escape(message)):
        recipe(text)


def test_a_mistake_in_a_setting_names_the_option():
    with pytest.raises(
        UserError, match=r"--set decoding\.baem=9: decoding\.baem: unknown key\. Did you mean 'beam'"
    ):
        load_recipe(DEMO, ["decoding.baem=9"])


@pytest.mark.parametrize(
    ("setting", "meant"), [("lms.kn33.order=5", "kn3"), ("units.morfesor=null", "morfessor")]
)
def test_a_setting_of_a_mistyped_entry_is_refused(setting, meant):
    with pytest.raises(UserError, match=f"Did you mean '{meant}'"):
        load_recipe(DEMO, [setting])


def test_swept_files_keep_their_place_and_names_in_the_resolved_recipe(recipe, tmp_path):
    original = recipe("lms: {own: {sweep: {arpa: [a.arpa, b.arpa.gz]}}}")
    write_lines(tmp_path / "exp/recipe.json", [original.model_dump_json(exclude_unset=True)])
    assert load_recipe(tmp_path / "exp/recipe.json").all_lms["own-b"].arpa == tmp_path / "b.arpa.gz"


def test_results_are_never_read_as_text(recipe, tmp_path):
    recipe("text: {sources: {all-mine: {path: .}}}")
    with pytest.raises(UserError, match="would be read as data"):
        Run(str(tmp_path / "mine.yaml"), [], tmp_path / "exp", tmp_path, [0, 1], "local", 1)


def test_settings_lie_over_the_recipe_which_lies_over_its_parent(recipe):
    loaded = recipe(
        "lms: {kn3: {prune: 1e-7}, wb4: null}", "lms.kn3.order=2", "grid.2=null", "grid.0.units=[morpheme]"
    )
    assert (loaded.lms["kn3"].order, loaded.lms["kn3"].prune) == (2, 1e-7)
    assert list(loaded.lms) == ["kn3", "kn4"]
    assert loaded.grid[0].units == ["morpheme"]


def test_a_path_is_relative_to_the_file_that_holds_it(recipe, tmp_path):
    assert recipe("lexicon: {kind: supplied, path: my.txt}").lexicon.path == tmp_path / "my.txt"


def test_the_manual_lists_todays_keys():
    assert (ROOT / "docs/recipe-keys.md").read_text(encoding="utf-8") == page()


def test_a_sweep_stands_for_every_combination(recipe):
    loaded = recipe("units: {sentencepiece: {sweep: {size: [500, 900], marks: [left, tag]}}}")
    assert [cell.unit for cell in loaded.cells if cell.lm == "wb4"] == [
        f"sentencepiece-{size}-{marks}" for size in (500, 900) for marks in ("left", "tag")
    ]
    assert loaded.all_units["sentencepiece-900-tag"].size == 900


def test_nothing_that_is_tuned_or_chosen_depends_on_a_test_decoding():
    tasks = Plan(load_recipe(ROOT / "tests/recipes/subwords.yaml").study()).tasks()
    deciding = [task for task in tasks if isinstance(task, Choose) or (isinstance(task, Weigh) and task.data)]
    assert len(deciding) > 10
    assert not [task.name for task in with_needs(deciding) if task.name.endswith("/test")]


@pytest.mark.parametrize(
    "text", re.findall("```yaml\nextends: demo(.*?)```", (ROOT / "docs/recipes.md").read_text("utf-8"), re.S)
)
def test_the_manuals_examples_are_valid(recipe, text):
    assert Plan(recipe(text).study()).tasks()


def test_the_resolved_recipe_is_a_recipe(tmp_path):
    original = load_recipe(ROOT / "recipes/ru_subwords.yaml")
    (tmp_path / "recipe.json").write_text(original.model_dump_json(exclude_unset=True), encoding="utf-8")
    assert load_recipe(tmp_path / "recipe.json").model_dump() == original.model_dump()


def test_the_nemo_folds_share_nothing_between_sets_and_test_each_sentence_once():
    tested = []
    for split in load_recipe(ROOT / "recipes/pl_pos.yaml").speech.corpora["nemo"].folds.values():
        sentences = {
            name: [n for n in range(1, 91) if re.search(s.ids, f"XX0_neutral_{n}")]
            for name, s in split.items()
        }
        assert sorted(chain(*sentences.values())) == list(range(1, 91))
        assert len(set(chain(*(subset.speakers for subset in split.values())))) == 9
        tested += sentences["test"]
    assert sorted(tested) == list(range(1, 91))


def test_folds_train_and_tune_apart_but_share_their_language_models():
    names = {task.name for task in Plan(load_recipe(ROOT / "recipes/pl_pos.yaml").study()).tasks()}
    assert {"folds/a/am/tri2", "folds/c/rescore/tri2.word.kn3/dev", "lm/word/kn3", "tags/speech"} <= names
    assert "folds/a/text/all" not in names


def test_a_path_may_be_a_pattern(recipe, tmp_path):
    source = recipe("text: {sources: {mine: {path: my/books/19*/*.gz}}}").text.sources["mine"]
    assert (source.path, source.files) == (tmp_path / "my/books", ["19*/*.gz"])


def test_a_merge_key_takes_what_the_entry_does_not_give_itself(recipe):
    lms = recipe(
        "lms:\n  a: &a {order: 5, smoothing: witten-bell}\n  b: &b {order: 2, write_arpa: false}\n"
        "  c: {order: 6, <<: *a}\n  d: {<<: [*b, *a]}"
    ).lms
    assert (lms["c"].order, lms["c"].smoothing) == (6, "witten-bell")
    assert (lms["d"].order, lms["d"].smoothing, lms["d"].write_arpa) == (2, "witten-bell", False)
    with pytest.raises(UserError, match=r"mine\.yaml:2: `<<` takes keys with values"):
        recipe("lms: {a: {<<: kn3}}")
