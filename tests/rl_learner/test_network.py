import torch

from game_env.moba.spec import SPEC
from moba_core.settings import NetworkConfig
from rl_learner.network import Network
from rl_learner.network.encoders import ImageEncoder, UnitEncoder

FIELDS = {field.name: field for field in SPEC.fields}


def test_the_laptop_network_is_the_promised_size():
    network = Network(SPEC, NetworkConfig())
    assert sum(p.numel() for p in network.parameters()) >= 150_000
    assert network.lstm.hidden_size >= 128


def test_the_banded_product_is_a_convolution():
    torch.manual_seed(0)
    field = FIELDS["image"].model_copy(update={"extent": (6, 9)})
    encoder = ImageEncoder(field, NetworkConfig())
    image = torch.randint(-3, 3, (5, *field.shape), dtype=torch.int8)
    expected = encoder.first(image.permute(0, 3, 1, 2).float()).permute(2, 1, 3, 0).flatten(0, 2)
    torch.testing.assert_close(encoder(image)[0], expected)


def test_unit_pooling_matches_torchs_own_with_its_gradient():
    torch.manual_seed(0)
    encoder = UnitEncoder(FIELDS["enemy_minions"], NetworkConfig(), has_keys=True)
    units = torch.randint(-50, 50, (7, *FIELDS["enemy_minions"].shape), dtype=torch.int8)
    units[:, 4:] = 0
    weight = encoder.mlp.layers[0].weight
    pooled, keys = encoder(units)
    plain = (units * encoder.mlp.scale) @ weight.T  # [N, unit, width + key]
    expected = plain[..., : encoder.width].amax(1).T
    torch.testing.assert_close(pooled, expected)
    torch.testing.assert_close(keys, plain[..., encoder.width :].permute(1, 2, 0))
    gradients = [torch.autograd.grad(x.sin().sum(), weight) for x in (pooled, expected)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-4)
