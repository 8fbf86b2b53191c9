"""The course's transformer block, put together from PyTorch's own layers."""


def rotary_attention(Q, K, V):
    import torch

    length, d = Q.shape[-2:]
    speeds = torch.logspace(0, -4, d // 2 + 1, dtype=Q.dtype)[:-1]
    turns = torch.exp(1j * torch.outer(torch.arange(length), speeds))
    Q, K = (
        torch.view_as_real(torch.complex(M[..., 0::2], M[..., 1::2]) * turns).flatten(-2)
        for M in (Q, K)
    )
    return torch.nn.functional.scaled_dot_product_attention(Q, K, V, is_causal=True)


def rms_norm(X, gain):
    import torch

    return torch.nn.functional.rms_norm(X, gain.shape, gain, 1e-5)


def block(X, p, heads):
    A = rms_norm(X, p["gain1"])
    Q, K, V = ((A @ p[f"W{x}"]).unflatten(-1, (heads, -1)).transpose(-2, -3) for x in "qkv")
    Y = X + rotary_attention(Q, K, V).transpose(-2, -3).flatten(-2) @ p["Wo"]
    return Y + (rms_norm(Y, p["gain2"]) @ p["W1"]).relu() @ p["W2"]
