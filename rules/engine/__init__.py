"""What every ruleset shares: dice, state, the GM's steps, resolving, the audience filter and scripts."""
