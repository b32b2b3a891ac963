//@ edition: 2024
// Default type arguments, such as a map's hasher, are left out of the hidden type.
use std::collections::{BTreeMap, HashMap};

pub fn index(words: &[&'static str]) -> (impl Sized, impl Sized) {
    //                                   ^ hidden: HashMap<&str, u32>
    //                                               ^ hidden: BTreeMap<usize, &&str>
    let mut counts = HashMap::new();
    for word in words {
        *counts.entry(*word).or_insert(0u32) += 1;
    }
    (counts, words.iter().map(|word| (word.len(), word)).collect::<BTreeMap<_, _>>())
}
