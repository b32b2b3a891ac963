//@ edition: 2024
// One trait method has a different hidden type in its default body and in an impl, while another impl names a concrete type instead.
pub trait Polygon {
    fn angles(&self) -> impl Iterator<Item = f32> {
        //              ^ hidden: Empty<f32>
        std::iter::empty()
    }
}

pub struct Circle;
pub struct Square;
pub struct Triangle(pub [f32; 3]);

impl Polygon for Circle {}

impl Polygon for Triangle {
    fn angles(&self) -> impl Iterator<Item = f32> {
        //              ^ hidden: Copied<Iter<'_, f32>>
        self.0.iter().copied()
    }
}

impl Polygon for Square {
    #[allow(refining_impl_trait)]
    fn angles(&self) -> std::array::IntoIter<f32, 4> {
        [90.0; 4].into_iter()
    }
}
