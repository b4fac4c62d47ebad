//! From the numbers that are printed to numbers that count through the book.

/// Gaps are kept. A number that restarts, repeats or is mistyped gives way to the next free one.
pub fn count_through(printed: &[Option<u32>]) -> Vec<u32> {
    let (mut numbers, mut offset, mut last) = (Vec::new(), 0, 0_u32);
    for (index, own) in printed.iter().enumerate() {
        let next = printed.get(index + 1).copied().flatten();
        if *own == Some(1) {
            offset = last;
        }
        let wanted = own.map_or(0, |own| own.saturating_add(offset));
        // 100, 1001, 102.
        let is_slip = next
            .filter(|next| *next > 1)
            .is_some_and(|next| (last + 1..=wanted).contains(&next.saturating_add(offset)));
        let is_possible = wanted <= crate::story::LAST_CHAPTER;
        last = if is_slip || !is_possible { last + 1 } else { wanted.max(last + 1) };
        numbers.push(last);
    }
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_kept_and_slips_are_not() {
        let cases: [(&[u32], &[u32]); 7] = [
            (&[51, 52, 54], &[51, 52, 54]),
            (&[1, 2, 1, 3], &[1, 2, 3, 5]),
            (&[100, 1001, 102], &[100, 101, 102]),
            (&[1, 2, 2, 4], &[1, 2, 3, 4]),
            (&[1, 2, 2, 3], &[1, 2, 3, 4]),
            (&[1, 3, 2, 4], &[1, 2, 3, 4]),
            (&[9, 1, 2], &[9, 10, 11]),
        ];
        for (printed, counted) in cases {
            assert_eq!(
                count_through(&printed.iter().copied().map(Some).collect::<Vec<_>>()),
                counted
            );
        }
    }
}
