"""Edit a saved model in place, so that no one else's edit is lost."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from covey.disk.files import lock_on
from covey.model.model import Model
from covey.model.saving.storage import load_model, save_model
from covey.output.folder import mark_out_of_date, results_beside


def edit_saved(
    place: Path,
    change: Callable[[Model], Model],
    load: Callable[[Path], Model] = load_model,
    run_save: Callable[[Callable[[], None], Model], None] = lambda save, model: save(),
) -> tuple[Model, Model]:
    """Change the model as it is saved now, and return it as it was and as it is.

    A caller that holds the model already gives its own `load`, and may work beside the saving.
    """
    folder = results_beside(place)
    with (
        lock_on(folder) if folder else nullcontext(),
        lock_on(place) if place.is_dir() else nullcontext(),  # or else loading refuses
    ):
        before = load(place)
        if (after := change(before)) is not before:
            if folder:
                mark_out_of_date(folder)
            run_save(lambda: save_model(after, place), after)
    return before, after
