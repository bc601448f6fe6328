"""What the tests, the benchmark and the soak share: JDKs, programs, oracles and the product."""
