//@ edition: 2021
// The supertrait gives the closure's input, though its output names the closure itself.
pub trait Step<In>: Fn(In) -> Self::Out {
    type Out;
}
impl<In, Out, F: Fn(In) -> Out> Step<In> for F {
    type Out = Out;
}

fn run<F: Step<f32>>(step: F) -> F::Out {
    step(1.0)
}

pub fn checked() -> impl Sized {
    //              ^ hidden: bool
    run(|level| level.is_nan())
}
