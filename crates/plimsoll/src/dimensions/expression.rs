//! The expressions in which JAX prints a symbolic size, such as `2*b + floordiv(n, 4) - 1`.

use std::collections::BTreeMap;

/// The dimension variables whose sizes are known.
pub(super) type Sizes<'a> = BTreeMap<&'a str, usize>;

/// How deeply parentheses may nest, which bounds the recursion.
const MOST_DEPTH: usize = 32;

/// Its value, unless it has an unknown variable, cannot be read or is not a size.
pub(super) fn evaluate(expression: &str, sizes: &Sizes<'_>) -> Option<usize> {
    value(expression, &|name| i64::try_from(*sizes.get(name)?).ok())?.try_into().ok()
}

/// If one variable of `expression` is unknown, and some size of it gives `size`, then those two.
/// As in JAX, this works where the expression is linear in that variable.
pub(super) fn solve<'a>(
    expression: &'a str,
    size: usize,
    sizes: &Sizes<'_>,
) -> Option<(&'a str, usize)> {
    let unknown = variables(expression).find(|name| !sizes.contains_key(name))?;
    // Through `mod` or `floordiv`, several sizes of a variable give one value.
    (!expression.contains('(')).then_some(())?;
    let at = |guess: i64| {
        let known = |name: &str| i64::try_from(*sizes.get(name)?).ok();
        value(expression, &|name| if name == unknown { Some(guess) } else { known(name) })
    };
    let (size, offset) = (i64::try_from(size).ok()?, at(0)?);
    let solution = size.checked_sub(offset)?.checked_div(at(1)?.checked_sub(offset)?)?;
    (at(solution)? == size).then_some((unknown, solution.try_into().ok()?))
}

/// The names in it, but for those of functions.
pub(super) fn variables(expression: &str) -> impl Iterator<Item = &str> {
    let words = expression.split_inclusive(|mark| !is_in_word(mark));
    let words = words.filter(|word| !word.ends_with('('));
    let words = words.map(|word| word.trim_end_matches(|mark| !is_in_word(mark)));
    words.filter(|word| word.starts_with(|mark: char| !mark.is_ascii_digit()))
}

fn is_in_word(mark: char) -> bool {
    mark.is_alphanumeric() || mark == '_'
}

fn value(expression: &str, lookup: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
    let mut parser = Parser { rest: expression, lookup };
    parser.sum(0).filter(|_| parser.rest.trim().is_empty())
}

/// Evaluates as it reads.
struct Parser<'a> {
    rest: &'a str,
    lookup: &'a dyn Fn(&str) -> Option<i64>,
}

impl Parser<'_> {
    fn sum(&mut self, depth: usize) -> Option<i64> {
        let mut sum =
            if self.rest.trim_start().starts_with('-') { 0 } else { self.product(depth)? };
        loop {
            if self.takes('+') {
                sum = sum.checked_add(self.product(depth)?)?;
            } else if self.takes('-') {
                sum = sum.checked_sub(self.product(depth)?)?;
            } else {
                return Some(sum);
            }
        }
    }

    fn product(&mut self, depth: usize) -> Option<i64> {
        let mut product = 1_i64;
        loop {
            let base = self.factor(depth)?;
            let power = if self.takes('^') { self.factor(depth)?.try_into().ok()? } else { 1 };
            product = product.checked_mul(base.checked_pow(power)?)?;
            if !self.takes('*') {
                return Some(product);
            }
        }
    }

    fn factor(&mut self, depth: usize) -> Option<i64> {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(is_in_word);
        let word = &text[..text.len() - self.rest.len()];
        if !self.takes('(') {
            return word.parse().ok().or_else(|| (self.lookup)(word));
        }
        let depth = (depth < MOST_DEPTH).then_some(depth + 1)?;
        let first = self.sum(depth)?;
        let second = if self.takes(',') { Some(self.sum(depth)?) } else { None };
        self.takes(')').then_some(())?;
        match (word, second) {
            ("", None) => Some(first),
            ("floordiv", Some(divisor @ 1..)) => Some(first.div_euclid(divisor)),
            ("mod", Some(divisor @ 1..)) => Some(first.rem_euclid(divisor)),
            ("max", Some(second)) => Some(first.max(second)),
            ("min", Some(second)) => Some(first.min(second)),
            _ => None,
        }
    }

    fn takes(&mut self, mark: char) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_evaluated_and_solved_for() {
        let sizes = Sizes::from([("a", 3), ("b_2", 10)]);
        let values = [
            ("2*a + 1", Some(7)),
            ("- a + b_2", Some(7)),
            ("a^2*b_2", Some(90)),
            ("floordiv(b_2 + 1, 4) + mod(b_2, a)", Some(3)),
            ("max(min(a, b_2), 1)", Some(3)),
            ("a - b_2", None),
            ("c", None),
            ("mod(a, 0)", None),
            ("b_2^99", None),
            ("a +", None),
        ];
        for (expression, value) in values {
            assert_eq!(evaluate(expression, &sizes), value, "{expression}");
        }
        assert_eq!(evaluate(&"(".repeat(100_000), &sizes), None);
        assert_eq!(solve("2*c + a", 11, &sizes), Some(("c", 4)));
        for unsolvable in ["2*c", "c + d", "a", "c + 12", "floordiv(c, 2) + c"] {
            assert_eq!(solve(unsolvable, 11, &sizes), None, "{unsolvable}");
        }
        assert!(variables("2*a + floordiv(b_2, 4)").eq(["a", "b_2"]));
    }
}
