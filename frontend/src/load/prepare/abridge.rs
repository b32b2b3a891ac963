//! Cuts a library's file down for its saved interface. This alone moves tokens, so it maps their offsets back.

use std::ops::Range;

use rustc_lexer::TokenKind;
use serde::{Deserialize, Serialize};

use crate::load::tokens::tokens;

/// A file without some of its items, and without long runs of white space.
#[derive(Serialize, Deserialize)]
pub(crate) struct Abridged {
    pub text: String,
    /// Where the text goes on after each cut, and where that is in the file.
    cuts: Vec<(u32, u32)>,
}

impl Abridged {
    /// Shorter runs cost less than a cut does.
    const LONGEST_SPACE: usize = 16;

    pub(crate) fn new(whole: &str, left_out: &[Range<usize>]) -> Self {
        let mut blanked = whole.as_bytes().to_vec();
        left_out.iter().for_each(|item| blanked[item.clone()].fill(b' '));
        let blanked = String::from_utf8(blanked).expect("only whole items are blanked");
        let mut abridged = Abridged { text: String::new(), cuts: Vec::new() };
        for token in tokens(&blanked) {
            if token.kind == TokenKind::Whitespace && token.range.len() > Self::LONGEST_SPACE {
                abridged.text.push('\n');
                abridged.cuts.push((abridged.text.len() as u32, token.range.end as u32));
            } else {
                abridged.text += &blanked[token.range];
            }
        }
        abridged
    }

    pub(crate) fn offset_in_file(&self, offset: u32) -> u32 {
        let earlier = &self.cuts[..self.cuts.partition_point(|&(resumes, _)| resumes <= offset)];
        earlier.last().map_or(offset, |&(resumes, in_file)| offset - resumes + in_file)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn each_token_that_stays_leads_to_its_place_in_the_file(
            items in prop::collection::vec((r#"struct É;|/// doc\n|"a {20}b""#, " {1,40}", any::<bool>()), 0..12),
        ) {
            let (mut whole, mut left_out) = (String::new(), Vec::new());
            for (item, space, is_left_out) in &items {
                left_out.extend(is_left_out.then(|| whole.len()..whole.len() + item.len()));
                whole += &format!("{item}{space}");
            }
            let abridged = Abridged::new(&whole, &left_out);
            let words = |text| tokens(text).filter(|token| token.kind != TokenKind::Whitespace).map(|token| token.range);
            let in_file = |offset: usize| abridged.offset_in_file(offset as u32) as usize;
            let found: Vec<_> = words(&abridged.text).map(|it| in_file(it.start)..in_file(it.end)).collect();
            let expected: Vec<_> = words(&whole).filter(|it| !left_out.iter().any(|item| item.contains(&it.start))).collect();
            prop_assert_eq!(found, expected);
        }
    }
}
