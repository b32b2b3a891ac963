//! Lifetimes, each with those that it outlives.

use opaque_solver::{Region, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(crate) struct Graph {
    shorter: FxHashMap<Ty, Vec<Ty>>,
}

impl Graph {
    pub fn add(&mut self, longer: Ty, shorter: Ty) {
        self.shorter.entry(longer).or_default().push(shorter);
    }

    pub fn reversed(&self) -> Graph {
        let mut reversed = Graph::default();
        for (&longer, all) in &self.shorter {
            all.iter().for_each(|&shorter| reversed.add(shorter, longer));
        }
        reversed
    }

    /// All that `region` outlives, itself included.
    pub fn below(&self, region: Ty) -> FxHashSet<Ty> {
        let mut reached = FxHashSet::from_iter([region]);
        let mut pending = vec![region];
        while let Some(longer) = pending.pop() {
            pending.extend(self.shorter.get(&longer).into_iter().flatten().filter(|&&it| reached.insert(it)));
        }
        reached
    }
}

/// The lifetimes that a body's caller chooses, and `'static`, with what is known of their order.
pub(crate) struct Universals {
    /// `'static` first.
    pub all: Vec<Ty>,
    below: FxHashMap<Ty, FxHashSet<Ty>>,
}

impl Universals {
    pub fn new(params: impl IntoIterator<Item = Ty>, mut known: Graph) -> Universals {
        let all: Vec<Ty> = [Region::Static.into()].into_iter().chain(params).collect();
        all.iter().for_each(|&region| known.add(all[0], region));
        Universals { below: all.iter().map(|&region| (region, known.below(region))).collect(), all }
    }

    pub fn outlives(&self, longer: Ty, shorter: Ty) -> bool {
        self.below.get(&longer).is_some_and(|below| below.contains(&shorter))
    }

    pub fn are_equal(&self, a: Ty, b: Ty) -> bool {
        self.outlives(a, b) && self.outlives(b, a)
    }

    pub fn among(&self, regions: &FxHashSet<Ty>) -> Vec<Ty> {
        self.all.iter().copied().filter(|region| regions.contains(region)).collect()
    }

    /// The shortest of the choices that are comparable with every other, so that none is picked arbitrarily.
    pub fn least(&self, choices: &[Ty]) -> Option<Ty> {
        let is_comparable = |&a: &Ty| choices.iter().all(|&b| self.outlives(a, b) || self.outlives(b, a));
        let chain = choices.iter().copied().filter(is_comparable);
        chain.reduce(|least, other| if self.outlives(other, least) { least } else { other })
    }
}
