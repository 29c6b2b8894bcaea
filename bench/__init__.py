"""The benchmark and the reliability trials: `./run bench --help`. They read /proc, so they need Linux."""
