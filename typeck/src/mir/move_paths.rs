//! Move paths: the places whose initialization an analysis follows, numbered so that those inside a place are a range.

use std::ops::{Index, Range};

use super::{Local, Place, Projection};

pub(crate) struct MovePaths {
    /// By local, and then by projections.
    places: Vec<Place>,
    /// Where the paths of each local start, and last where they all end.
    starts: Vec<usize>,
}

fn steps(place: &Place) -> impl Iterator<Item = Projection> {
    place.projections.iter().map(|step| step.0)
}

impl MovePaths {
    pub fn new(mut places: Vec<Place>) -> MovePaths {
        places.sort_by(|a, b| a.base.cmp(&b.base).then_with(|| steps(a).cmp(steps(b))));
        places.dedup_by(|a, b| a.base == b.base && steps(a).eq(steps(b)));
        let mut starts = Vec::new();
        for (path, place) in places.iter().enumerate() {
            starts.resize(place.base.index() + 1, path);
        }
        starts.push(places.len());
        MovePaths { places, starts }
    }

    pub fn count(&self) -> usize {
        self.places.len()
    }

    pub fn of_local(&self, local: Local) -> Range<usize> {
        self.starts.get(local.index()..local.index() + 2).map_or(0..0, |bounds| bounds[0]..bounds[1])
    }

    pub fn find(&self, place: &Place) -> Option<usize> {
        let depth = place.projections.len();
        self.sharing(place, depth).next().filter(|&path| self[path].projections.len() == depth)
    }

    /// Calls `f` with the paths that `place` is a prefix of.
    pub fn each_within(&self, place: &Place, mut f: impl FnMut(Range<usize>)) {
        // An index may meet any element, so from there on the order does not help.
        let is_in_array = |step| matches!(step, Projection::Index | Projection::Element(_) | Projection::Subslice);
        match steps(place).position(is_in_array) {
            None => f(self.sharing(place, place.projections.len())),
            Some(depth) => {
                self.sharing(place, depth).filter(|&it| place.is_prefix_of(&self[it])).for_each(|it| f(it..it + 1));
            }
        }
    }

    /// Calls `f` with the paths in the variants that a [`super::StatementKind::Downcast`] rules out.
    pub fn each_ruled_out(&self, place: &Place, variant: usize, holds: bool, mut f: impl FnMut(Range<usize>)) {
        let variant_of = |path: &Place| match path.projections.get(place.projections.len()) {
            Some(&(Projection::VariantField { variant, .. }, _)) => Some(variant),
            _ => None,
        };
        self.each_within(place, |all| {
            let start_of =
                |first| all.start + self.places[all.clone()].partition_point(|it| variant_of(it) < Some(first));
            let own = start_of(variant)..start_of(variant + 1);
            if holds { [start_of(0)..own.start, own.end..all.end].into_iter().for_each(&mut f) } else { f(own) }
        });
    }

    /// The paths that begin with the first `depth` projections of `place`.
    fn sharing(&self, place: &Place, depth: usize) -> Range<usize> {
        let all = self.of_local(place.base);
        if depth == 0 {
            return all;
        }
        let order = |path: &Place| steps(path).take(depth).cmp(steps(place).take(depth));
        let paths = &self.places[all.clone()];
        all.start + paths.partition_point(|it| order(it).is_lt())
            ..all.start + paths.partition_point(|it| order(it).is_le())
    }
}

impl Index<usize> for MovePaths {
    type Output = Place;

    fn index(&self, path: usize) -> &Place {
        &self.places[path]
    }
}
