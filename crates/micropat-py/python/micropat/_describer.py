"""Images to vectors, as a scikit-learn transformer."""

from __future__ import annotations

import os
import pathlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Images, text, thread_count
from ._images import ImagesLike, Labels, Path, gather


class Describer:
    """Turns each image into one row of float32.

    Unfitted, it gives plain histograms. `fit` learns what the descriptor can learn, after which the
    presets give short vectors of unit length. It pickles with its model, and works as a step of a
    scikit-learn pipeline.

    ``images`` is a sequence of arrays, paths or encoded bytes, one stacked array, or the path of a
    folder or CSV list. An array is rows × columns, with a last axis for RGB or RGBA.

    Args:
        descriptor: A descriptor string, such as ``face`` or ``lbp:p=16,r=2,bins=riu2,grid=4x4``.
        threads: By default there is one for each core. No result depends on it.

    >>> images = np.zeros((3, 16, 16), np.uint8)
    >>> Describer("lbp:bins=riu2,grid=2x2").transform(images).shape
    (3, 40)
    """

    def __init__(self, descriptor: str = "texture", threads: int | None = None) -> None:
        self.descriptor = descriptor
        self.threads = threads
        self._state: _State | None = None

    def fit(
        self, images: ImagesLike, labels: Labels | None = None, *, y: Labels | None = None
    ) -> Describer:
        """Learn from the images, or from a fixed sample of many.

        Only ``lda`` and the face presets use labels. A file's is its folder's name by default.
        `y` is scikit-learn's name for `labels`.
        """
        self._fit(_labelled(images, labels, y))
        return self

    def transform(self, images: ImagesLike) -> NDArray[np.float32]:
        """One row for each image, in order. An image that cannot be used raises an error."""
        return self._transform(gather("images", images))

    def fit_transform(
        self, images: ImagesLike, labels: Labels | None = None, *, y: Labels | None = None
    ) -> NDArray[np.float32]:
        """`fit`, then `transform` the same images."""
        given = _labelled(images, labels, y)
        self._fit(given)
        return self._transform(given)

    @property
    def metric(self) -> str:
        """The distance that suits its vectors, for `nearest`."""
        return self._current().model.metric

    def save(self, path: Path) -> None:
        """Write the model, as ``micropat describe --fit`` does."""
        _native.write_file(os.fspath(path), self._current().model.to_bytes())

    @classmethod
    def load(cls, path: Path, threads: int | None = None) -> Describer:
        """Read a model that `save` or ``micropat describe --fit`` wrote."""
        return cls._of(_native.Describer(pathlib.Path(path).read_bytes()), threads)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """A name for each column. They can depend on the images, so fit or transform first."""
        state = self._current()
        if state.layout is None:
            raise ValueError("the columns are not known before `fit` or `transform`")
        return np.array(state.model.column_names(state.layout), object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments."""
        return {"descriptor": self.descriptor, "threads": self.threads}

    def set_params(self, **params: Any) -> Describer:
        """Change the constructor's arguments. Another descriptor starts unfitted."""
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"unknown parameter {min(unknown)!r}; choose descriptor or threads")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        return f"Describer(descriptor={self.descriptor!r}, threads={self.threads!r})"

    def __sklearn_is_fitted__(self) -> bool:
        return self._current().fitted

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=[]),
            input_tags=InputTags(two_d_array=False, three_d_array=True, string=True),
            requires_fit=False,
        )

    @classmethod
    def _of(cls, model: _native.Describer, threads: int | None) -> Describer:
        describer = cls(model.descriptor, threads)
        describer._state = _State(model.descriptor, model, model.layout, fitted=True)
        return describer

    def _fit(self, images: Images) -> None:
        model = self._current().model.fit(images, thread_count(self.threads), strict=True)
        self._state = _State(self.descriptor, model, model.layout, fitted=True)

    def _transform(self, images: Images) -> NDArray[np.float32]:
        state = self._current()
        vectors, state.layout = state.model.describe(images, thread_count(self.threads))
        return vectors

    def _current(self) -> _State:
        """Parses late, since scikit-learn sets parameters without checks."""
        if self._state is None or self._state.descriptor != self.descriptor:
            model = _native.Describer(text("descriptor", self.descriptor))
            self._state = _State(self.descriptor, model)
        return self._state


def _labelled(images: ImagesLike, labels: Labels | None, y: Labels | None) -> Images:
    if labels is not None and y is not None:
        raise TypeError("give either labels or y, not both")
    return gather("images", images, y if labels is None else labels)


@dataclass
class _State:
    """The model that belongs to one descriptor string."""

    descriptor: str
    model: _native.Describer
    layout: str | None = None
    fitted: bool = False
