"""Philox4x32-10 as Salmon et al. (2011) define it, in Python's own integers."""

WORD = 2**32


def philox(counter, key):
    c0, c1, c2, c3 = counter
    k0, k1 = key
    for _ in range(10):
        high0, low0 = divmod(0xD2511F53 * c0, WORD)
        high1, low1 = divmod(0xCD9E8D57 * c2, WORD)
        c0, c1, c2, c3 = high1 ^ c1 ^ k0, low1, high0 ^ c3 ^ k1, low0
        k0, k1 = (k0 + 0x9E3779B9) % WORD, (k1 + 0xBB67AE85) % WORD
    return [c0, c1, c2, c3]


def block_of_stream(seed, member, block):
    """cuRAND's convention: the key is the seed, and the counter is (block, subsequence)."""
    return philox((block % WORD, block // WORD, member, 0), (seed % WORD, seed // WORD))
