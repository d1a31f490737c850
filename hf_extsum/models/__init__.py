"""What the models share, then one folder a model."""

from .base import ExtractiveModel
from .neusum.modeling_neusum import NeuSumModel

ARCHITECTURES: dict[str, type[ExtractiveModel]] = {
    "neusum": NeuSumModel,
}
