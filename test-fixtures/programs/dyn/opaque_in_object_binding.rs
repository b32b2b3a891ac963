//@ edition: 2021
// The opaque is the associated type of a returned trait object.
pub fn readings() -> Box<dyn Iterator<Item = impl Copy>> {
    //                                       ^ hidden: f32
    Box::new(std::iter::once(0.5f32))
}
