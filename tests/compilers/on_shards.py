"""lastbit.jax on four host devices, which XLA must be asked for before it starts."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import P

import lastbit.jax as lj

X, W = np.arange(24, dtype=np.float32).reshape(8, 3) / 9, np.float32([[0.3, -0.2]] * 3)


def loss(w, x):
    hidden = lj.add(lj.pow(lj.cast(lj.matmul(x, w), jnp.bfloat16), 2), w[0])
    return lj.sum(lj.log_softmax(lj.tanh(lj.add(hidden, lj.floor(x[:, :1])))))


def total(f):
    return lambda *shards: jax.lax.psum(f(*shards), "rows")


def shared(f, *in_specs):
    return jax.jit(jax.shard_map(f, in_specs=in_specs, out_specs=P()))


def gathered_sum(x):
    return lj.sum(jax.lax.all_gather(x, "rows", to="invarying"))


value, (of_w, of_x) = jax.device_get(jax.jit(jax.value_and_grad(loss, (0, 1)))(W, X))

with jax.set_mesh(jax.make_mesh((4,), ("rows",))):
    x = jax.device_put(X, P("rows"))
    counts = jax.device_put(np.arange(8, dtype=np.float32), P("rows"))
    terms = jax.device_put(np.float32([1e30, 1, 0, -1e30]), P("rows"))

    # One shard's result is not taken for the whole array's.
    for f in (lj.sum, lj.exp, lambda x: lj.dot(jnp.ones(2), x), lambda x: lj.matmul(x, x)):
        with pytest.raises(ValueError, match="replication"):
            shared(f, P("rows"))(counts)
    assert shared(total(lj.sum), P("rows"))(counts) == 28
    assert shared(gathered_sum, P("rows"))(terms) == lj.sum(terms) == 1

    # Under shard_map, XLA adds the shards' parts of the weights' gradient.
    found = jax.grad(shared(total(loss), P(), P("rows")), (0, 1))(W, x)
    np.testing.assert_allclose(found[0], of_w, rtol=1e-5)
    np.testing.assert_array_equal(found[1], of_x)

    # Outside it, a split array gives the bits of a whole one.
    found = jax.jit(jax.value_and_grad(loss, (0, 1)))(W, x)
    jax.tree.map(np.testing.assert_array_equal, found, (value, (of_w, of_x)))
    each = jax.jit(jax.grad(lambda x: jax.vmap(loss, (None, 0))(W, x[:, None]).sum()))(x)
    np.testing.assert_array_equal(each, of_x)
