"""The sentences that open the report: who won, and whether the lead is real."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from morphgrid.report.caveats import REPLICATES_NEEDED, intervals_note, listed, words_needed
from morphgrid.report.results import WER
from morphgrid.report.standing import Entry, Standing

_MOST_NAMED = 3


class Answer(NamedTuple):
    headline: Markup
    finding: Markup
    scope: Markup
    """The size of the test set, and the speakers and trainings for which the result holds."""


def answer(standing: Standing, by: str, caveat: str = "") -> Answer:
    """Return the sentences that open the report on one test set. `by` is what the tests resampled."""
    count = standing.replicates
    about = f"Over {count} trainings" if count > 1 else "For these trained models"
    winner, *others = standing.entries
    if not winner.scored:
        headline = Markup("{} won on dev, but failed on {}.").format(_names([winner]), standing.set)
        return Answer(
            headline,
            Markup("No cell can be tested against it. Its log gives the cause of the failure."),
            Markup(),
        )
    rivals = [entry for entry in others if entry.scored and not entry.outside]
    sentence = "{} won on dev, and has {} on {}." if rivals else "{} has {} on {}."
    if winner.by_fold:
        sentence = "Each fold chose a cell on its own dev set. Their choices, {}, have {} on {}."
    findings = [
        *_choices(winner),
        *(_against_rivals(winner, rivals, about) if rivals or not winner.outside else ()),
        *_best_single(standing),
        *(_against_outside(entry) for entry in others if entry.scored and entry.outside),
    ]
    findings += _to_settle(standing)
    if ahead := standing.ahead_on_dev:
        passed_over = Markup("On dev, {} {} ahead of the winner, but {}.")
        findings.append(passed_over.format(_names(ahead), _are(ahead), standing.why_passed_over))
    if stuck := [entry for entry in standing.scored if entry.row.get("at_limit")]:
        findings.append(_at_limit(stuck))
    if failed := [entry for entry in others if not entry.scored]:
        findings.append(Markup("{} failed.").format(_names(failed)))
    return Answer(
        Markup(sentence).format(
            _names([winner]), _figure(winner) + " WER" * (winner.measure is WER), standing.set
        ),
        Markup(" ").join(findings),
        Markup(" ").join(
            filter(None, [caveat, *_scope(winner, by), *_training(standing), *_level_on_dev(winner, rivals)])
        ),
    )


def _counted(number: int, noun: str) -> str:
    """Return the number with its noun: 1 word, 1,200 words."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _against_rivals(winner: Entry, rivals: Sequence[Entry], about: str) -> Iterator[Markup]:
    better, tied, worse, untested = (
        [entry for entry in rivals if entry.verdict == verdict]
        for verdict in ("better", "tied", "worse", "untested")
    )
    if not rivals:
        yield Markup("There is no other cell to compare it with.")
        return
    best = min(rivals, key=lambda entry: entry.exact)
    if better:
        sentence = Markup("<strong>{}, its lead does not hold:</strong> {} {} significantly better.")
        yield sentence.format(about, _names(better), _are(better))
    if tied and better:
        yield Markup("It is tied with {}.").format(_names(tied))
    elif tied:
        sentence = Markup("<strong>{}, it is not a clear win:</strong> the test cannot tell it from {}.")
        yield sentence.format(about, _names(tied))
    if untested:
        sentence = Markup("<strong>The test set is too small</strong> to compare it with {}.")
        yield sentence.format(_names(untested))
    if len(worse) == len(rivals):
        subject = "the other cell is" if len(worse) == 1 else f"all {len(worse)} other cells are"
        yield Markup("<strong>{}, its lead is real:</strong> {} significantly worse.").format(about, subject)
        yield Markup("{} is {} behind.").format(_names([best]), _points(best))
    elif worse:
        subject = _names(worse) if len(worse) == 1 else f"The other {len(worse)} cells"
        yield Markup("{} {} significantly worse.").format(subject, _are(worse))
    if best.exact < winner.exact:
        sentence = Markup("On this set, the best cell is {}, with {}.")
        yield sentence.format(_names([best]), _figure(best))


def _choices(winner: Entry) -> Iterator[Markup]:
    for cell, folds in winner.choices.items():
        sentence = Markup('<span class="cell">{}</span> won in {} {}.')
        yield sentence.format(cell, "fold" if len(folds) == 1 else "folds", ", ".join(folds))


def _to_settle(standing: Standing) -> Iterator[Markup]:
    """Say what would settle the tie that needs the fewest test words. The table has the others."""
    if ties := standing.ties_needing_words:
        words = words_needed(f"{ties[0].to_settle:,.0f}", ties[0].replicates)
        yield Markup("{} would settle the tie with {}.").format(words, _names(ties[:1]))
    if ties := standing.ties_needing_replicates:
        yield Markup(REPLICATES_NEEDED).format(_names(ties))


def _training(standing: Standing) -> Iterator[str]:
    if standing.replicates > 1:
        yield standing.means_note
    elif any(entry.row["acoustic_model"] for entry in standing.entries):
        yield "Each cell was trained once, and another training may rank them otherwise."


def _at_limit(entries: Sequence[Entry]) -> Markup:
    weights = f" ({entries[0].row['at_limit']})" * (len(entries) == 1)
    sentence = Markup("A tuned weight stopped at the limit of its range in {}{}.")
    return sentence.format(_names(entries), weights)


def _against_outside(entry: Entry) -> Markup:
    outcome = {"tied": "is tied with the winner", "untested": "cannot be tested on so small a set"}.get(
        entry.verdict, f"is significantly {entry.verdict}, by {_points(entry)}"
    )
    sentence = Markup("From outside the grid, {} has {}\u00a0% and {}{}.")
    figures = entry.paired_test()
    return sentence.format(_names([entry]), entry.row["wer"], outcome, figures and f" ({figures})")


def _best_single(standing: Standing) -> Iterator[Markup]:
    if single := standing.best_single:
        sentence = Markup("The winner is a combination. The best single system on dev, {}, has {}\u00a0%.")
        yield sentence.format(_names([single]), single.row["wer"])


def _scope(winner: Entry, by: str) -> Iterator[str]:
    words, utterances, sentences = (int(winner.row[key]) for key in ("ref_words", "utterances", "sentences"))
    speakers = int(winner.row["speakers"] or 0)
    noun = "utterance" if winner.measure is WER else "sentence"
    size = f"{_counted(words, 'word')} in {_counted(utterances, noun)}"
    size += f" of {_counted(sentences, 'distinct sentence')}" * (sentences < utterances)
    size += f" by {_counted(speakers, 'speaker')}" * bool(speakers)
    if not winner.row["ci_low"]:
        yield f"The set has {size}. {intervals_note([winner.row])}"
        return
    yield f"The winner's 95\u00a0% interval is {winner.span('ci_low', 'ci_high')}, over {size}."
    if by == "speaker":
        yield "Speakers were resampled, so it allows for the choice of speakers."
    elif speakers:
        yield f"It holds for {'that speaker' if speakers == 1 else 'those speakers'} only."


def _level_on_dev(winner: Entry, rivals: Sequence[Entry]) -> Iterator[Markup]:
    total = winner.measure.total
    if level := [entry for entry in rivals if entry.dev[total] == winner.dev[total]]:
        sentence = Markup("On dev it is level with {}, and wins only because it comes first in the recipe.")
        yield sentence.format(_names(level))


def _names(entries: Sequence[Entry]) -> Markup:
    """Return the entries' names as a list in a sentence. A long list ends in "and 4 more"."""
    names = [Markup('<span class="cell">{}</span>').format(entry.name) for entry in entries]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [Markup("{} more").format(len(names) - _MOST_NAMED + 1)]
    return Markup(listed(names))  # Each name is escaped already.


def _are(entries: Sequence[Entry]) -> str:
    return "is" if len(entries) == 1 else "are"


def _points(entry: Entry) -> str:
    return f"{abs(entry.difference):{entry.measure.digits}} {entry.measure.steps}"


def _figure(entry: Entry) -> str:
    return entry.figure + entry.measure.after
