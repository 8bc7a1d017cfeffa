from tokenizers_impl.jit import kernel


def test_a_kernel_compiles_where_it_cannot_be_cached():
    homeless = eval(
        "lambda number: number + 1"
    )  # With no source file, numba finds no cache folder.
    compiled = kernel(homeless)
    assert compiled(1) == 2
    assert compiled.signatures
