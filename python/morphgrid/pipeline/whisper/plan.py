"""Planning the tasks that run Whisper."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from morphgrid.pipeline.acoustic.pretrained import fetched
from morphgrid.pipeline.whisper.encoding import CheckWhisper, EncodeWindows
from morphgrid.pipeline.whisper.settings import WhisperModel

if TYPE_CHECKING:
    from morphgrid.pipeline.data.plan import DataPlan


def decoder_inputs(plan: "DataPlan", settings: WhisperModel, subset: str, one_window: bool) -> dict[str, Any]:
    """Return the fields that every `UsesDecoder` has."""
    model, data = fetched(plan, settings.model), plan.speech()
    folder, language = f"encoded/{Path(model.name).name}", settings.language or plan.study.language
    check = CheckWhisper(
        model=model, language=language, data=data, sets=plan.study.sets, one_window=one_window
    )
    return {
        "model": model,
        "checked": plan.add(f"{folder}/_{'attention' if one_window else 'search'}.{language}", check),
        "encoded": plan.add(f"{folder}/{subset}", EncodeWindows(data=data, subset=subset, model=model)),
    }
