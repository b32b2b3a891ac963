//! The state of a dataflow analysis at one point.
//!
//! The states of neighbouring points differ in a few bits, so a set is kept in chunks that its copies share. That lets
//! an analysis keep the state of every point.

use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

const WORD_BITS: usize = u64::BITS as usize;
const CHUNK_WORDS: usize = 16;

type Chunk = [u64; CHUNK_WORDS];

#[derive(Clone, Default)]
pub(crate) struct BitSet {
    /// A chunk that is `None`, or past the end, has no bits.
    chunks: SmallVec<[Option<Rc<Chunk>>; 2]>,
}

impl BitSet {
    pub fn is_empty(&self) -> bool {
        self.chunks.iter().flatten().all(|chunk| **chunk == Chunk::default())
    }

    pub fn contains(&self, bit: usize) -> bool {
        self.word(bit / WORD_BITS) >> (bit % WORD_BITS) & 1 == 1
    }

    pub fn insert(&mut self, bit: usize) {
        self.set(bit..bit + 1, true);
    }

    pub fn remove(&mut self, bit: usize) {
        self.set(bit..bit + 1, false);
    }

    pub fn set(&mut self, bits: Range<usize>, value: bool) {
        for (index, mask) in masks(bits) {
            let old = self.word(index);
            let new = if value { old | mask } else { old & !mask };
            if new != old {
                Rc::make_mut(self.chunk_mut(index / CHUNK_WORDS).get_or_insert_default())[index % CHUNK_WORDS] = new;
            }
        }
    }

    pub fn clear(&mut self) {
        self.chunks.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let size = CHUNK_WORDS * WORD_BITS;
        let present = (0..self.chunks.len()).filter(|&index| self.chunk(index).is_some());
        present.flat_map(move |index| self.iter_in(index * size..(index + 1) * size))
    }

    pub fn iter_in(&self, bits: Range<usize>) -> impl Iterator<Item = usize> {
        masks(bits).flat_map(|(index, mask)| {
            let mut rest = self.word(index) & mask;
            std::iter::from_fn(move || {
                let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
                rest &= rest - 1;
                Some(index * WORD_BITS + lowest)
            })
        })
    }

    /// Gives whether that added a bit.
    pub fn union(&mut self, other: &BitSet) -> bool {
        let mut has_grown = false;
        for (index, theirs) in other.chunks.iter().enumerate() {
            let Some(theirs) = theirs else { continue };
            let own = self.chunk_mut(index);
            match own {
                Some(own) if Rc::ptr_eq(own, theirs) || is_subset(theirs, own) => continue,
                Some(own) if !is_subset(own, theirs) => {
                    Rc::make_mut(own).iter_mut().zip(&**theirs).for_each(|(own, theirs)| *own |= theirs);
                }
                None if **theirs == Chunk::default() => continue,
                _ => *own = Some(Rc::clone(theirs)),
            }
            has_grown = true;
        }
        has_grown
    }

    pub fn subtract(&mut self, other: &BitSet) {
        for (own, theirs) in self.chunks.iter_mut().zip(&other.chunks) {
            let (Some(bits), Some(theirs)) = (own.as_mut(), theirs) else { continue };
            if Rc::ptr_eq(bits, theirs) || is_subset(bits, theirs) {
                *own = None;
            } else if !is_disjoint(bits, theirs) {
                Rc::make_mut(bits).iter_mut().zip(&**theirs).for_each(|(own, theirs)| *own &= !theirs);
            }
        }
    }

    pub fn difference(&self, other: &BitSet) -> BitSet {
        let mut rest = self.clone();
        rest.subtract(other);
        rest
    }

    pub fn intersect(&mut self, other: &BitSet) {
        self.subtract(&self.difference(other));
    }

    fn word(&self, index: usize) -> u64 {
        self.chunk(index / CHUNK_WORDS).map_or(0, |chunk| chunk[index % CHUNK_WORDS])
    }

    fn chunk(&self, index: usize) -> Option<&Rc<Chunk>> {
        self.chunks.get(index)?.as_ref()
    }

    fn chunk_mut(&mut self, index: usize) -> &mut Option<Rc<Chunk>> {
        if self.chunks.len() <= index {
            self.chunks.resize(index + 1, None);
        }
        &mut self.chunks[index]
    }
}

impl FromIterator<usize> for BitSet {
    fn from_iter<I: IntoIterator<Item = usize>>(bits: I) -> Self {
        let mut set = BitSet::default();
        bits.into_iter().for_each(|bit| set.insert(bit));
        set
    }
}

fn is_subset(a: &Chunk, b: &Chunk) -> bool {
    a.iter().zip(b).all(|(a, b)| a & !b == 0)
}

fn is_disjoint(a: &Chunk, b: &Chunk) -> bool {
    a.iter().zip(b).all(|(a, b)| a & b == 0)
}

/// The words that a range touches, each with the bits that the range has in it.
fn masks(bits: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let from =
        |bit: usize, word: usize| u64::MAX.unbounded_shl(bit.saturating_sub(word * WORD_BITS).min(WORD_BITS) as u32);
    let words = bits.start / WORD_BITS..bits.end.div_ceil(WORD_BITS);
    words.map(move |word| (word, from(bits.start, word) & !from(bits.end, word)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    /// A set and its model, after the same ranges were set in both.
    fn edited((mut set, mut model): (BitSet, BTreeSet<usize>), edits: &[Edit]) -> (BitSet, BTreeSet<usize>) {
        for &(start, length, value) in edits {
            set.set(start..start + length, value);
            (start..start + length).for_each(|bit| _ = if value { model.insert(bit) } else { model.remove(&bit) });
        }
        (set, model)
    }

    type Edit = (usize, usize, bool);

    fn edits() -> impl Strategy<Value = Vec<Edit>> {
        prop::collection::vec((0..4000usize, prop_oneof![0..3usize, 0..1500usize], any::<bool>()), 0..5)
    }

    proptest! {
        #[test]
        fn sets_that_share_chunks_agree_with_a_plain_set(shared in edits(), left in edits(), right in edits()) {
            let base = edited(Default::default(), &shared);
            let ((a, model_a), (b, model_b)) = (edited(base.clone(), &left), edited(base, &right));
            let mut union = a.clone();
            prop_assert_eq!(union.union(&b), !model_b.is_subset(&model_a));
            prop_assert!(union.iter().eq(&model_a | &model_b));
            prop_assert!(a.difference(&b).iter().eq(&model_a - &model_b));
            let mut both = a.clone();
            both.intersect(&b);
            prop_assert!(both.iter().eq(&model_a & &model_b));
            prop_assert_eq!(both.is_empty(), model_a.is_disjoint(&model_b));
            prop_assert!(a.iter_in(70..2100).eq(model_a.range(70..2100).copied()));
            prop_assert!((0..6000).all(|bit| a.contains(bit) == model_a.contains(&bit)));
        }
    }
}
