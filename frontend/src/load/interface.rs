//! A library's saved interface: what lets a later run resolve its names without reading its impls.
//!
//! Impls are most of what is parsed and expanded, and a question needs few of them. So name resolution is given each
//! file *abridged*, without the items that yield only impls, and an index leads to those in the whole file on demand.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use rustc_lexer::TokenKind;
use serde::{Deserialize, Serialize};

use super::text::tokens;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Interface {
    /// Every file that its names were resolved from.
    pub sources: Vec<Source>,
    /// Each as the names that lead to it from the crate's root.
    pub modules: Vec<Vec<String>>,
    /// All of the crate's impls, by the name of their trait. Inherent ones stand under the empty name.
    pub impls: FxHashMap<String, Vec<ListedImpl>>,
    /// If not, its bodies need no search for impls.
    pub has_impls_in_bodies: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Source {
    /// Relative for what the build script wrote, which each project has in a folder of its own.
    pub path: PathBuf,
    pub digest: u64,
    pub abridged: Option<Abridged>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ListedImpl {
    /// A hash of the outermost name in its self type. `None` if it may apply to any type.
    pub head: Option<u32>,
    /// `None` if name resolution sees it.
    pub route: Option<Route>,
}

/// The way to impls that were left out.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Route {
    pub source: usize,
    pub module: usize,
    /// Where an item starts in the whole file.
    pub offset: u32,
    pub from_there: Way,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Way {
    /// To an impl or a `const _`. While the item is a macro call, which of its items to take.
    ThroughMacros(Vec<usize>),
    /// To all that a procedural macro derives for the item, since it may not keep their order from run to run.
    Derive {
        /// The item's `derive` attributes, up to the one that names the macro.
        attributes: Vec<u32>,
        index: u32,
    },
}

impl Interface {
    pub(crate) fn source(&self, path: &Path) -> Option<&Source> {
        self.sources.iter().find(|source| source.path.as_os_str() == path.as_os_str())
    }
}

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
