"""A model-written correct transformer that uses no other module, and trains in single precision."""

import numpy as np


def _norm(X, gain):
    scale = ((X * X).mean(1, keepdims=True) + 1e-5) ** -0.5
    unit = X * scale

    def back(G):
        H = G * gain
        return scale * (H - unit * (H * unit).mean(1, keepdims=True)), (G * unit).sum(0)

    return unit * gain, back


def _softmax(Z):
    weights = np.exp(Z - Z.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def transformer_gradients(windows, params, heads):
    p, g, kind = params, {}, params["U"].dtype
    length, (size, width) = windows.shape[1] - 1, p["E"].shape
    d = width // heads
    turns = np.exp(1j * np.outer(range(length), 1e4 ** -(np.arange(d // 2) * 2 / d)))
    turns = turns.astype(np.result_type(kind, np.complex64))

    def split(M):
        return M.reshape(len(windows), length, heads, d).transpose(0, 2, 1, 3)

    def join(M):
        return M.transpose(0, 2, 1, 3).reshape(-1, width)

    def turn(M, by):
        return (M.view(by.dtype) * by).view(kind)

    read, wanted = (np.eye(size, dtype=kind)[w.ravel()] for w in (windows[:, :-1], windows[:, 1:]))
    X = read @ p["E"]
    A, back1 = _norm(X, p["gain1"])
    Q, K, V = turn(split(A @ p["Wq"]), turns), turn(split(A @ p["Wk"]), turns), split(A @ p["Wv"])
    P = _softmax(Q @ K.mT / d**0.5 + np.triu(np.full((length, length), -np.inf, kind), 1))
    C = join(P @ V)
    Y = X + C @ p["Wo"]
    B, back2 = _norm(Y, p["gain2"])
    H = np.maximum(B @ p["W1"], 0)
    N, back3 = _norm(Y + H @ p["W2"], p["gain3"])
    Z = N @ p["U"]
    loss = np.mean(Z.max(1) - np.log(_softmax(Z).max(1)) - (Z * wanted).sum(1))

    dZ = (_softmax(Z) - wanted) / len(Z)
    dO, g["gain3"] = back3(dZ @ p["U"].T)
    dH = dO @ p["W2"].T * (H > 0)
    dY, g["gain2"] = back2(dH @ p["W1"].T)
    dY += dO
    dC = split(dY @ p["Wo"].T)
    dS = dC @ V.mT * P
    dS = (dS - P * dS.sum(-1, keepdims=True)) / d**0.5
    dQ, dK = (join(turn(G, turns.conj())) for G in (dS @ K, dS.mT @ Q))
    dV = join(P.mT @ dC)
    dX, g["gain1"] = back1(dQ @ p["Wq"].T + dK @ p["Wk"].T + dV @ p["Wv"].T)
    g.update(U=N.T @ dZ, W2=H.T @ dO, W1=B.T @ dH, Wo=C.T @ dY, E=read.T @ (dX + dY))
    return loss, g | {"Wq": A.T @ dQ, "Wk": A.T @ dK, "Wv": A.T @ dV}


def train_transformer(tokens, size, rng):
    # The same number of steps for every text: Adamax, on a cosine schedule.
    shapes = {f"W{x}": (32, 32) for x in "qkvo"} | {"W1": (32, 96), "W2": (96, 32)}
    shapes |= {"E": (size, 32), "U": (32, size)}
    params = {name: rng.standard_normal(shape, np.float32) / 8 for name, shape in shapes.items()}
    params |= {f"gain{i}": np.ones(32, np.float32) for i in "123"}
    params["E"] *= 8
    windows, m, top = np.lib.stride_tricks.sliding_window_view(tokens, 17), {}, {}
    for rate in (0.02 + 0.02 * np.cos(np.linspace(0, np.pi, 350))).tolist():
        batch = windows[rng.integers(len(windows), size=16)]
        for name, G in transformer_gradients(batch, params, 4)[1].items():
            m[name] = 0.9 * m.get(name, 0) + 0.1 * G
            top[name] = np.maximum(0.98 * top.get(name, 0), abs(G) + 1e-8)
            params[name] -= rate * m[name] / top[name]
    return params, 4
