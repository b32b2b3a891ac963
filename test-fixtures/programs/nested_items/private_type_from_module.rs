//@ edition: 2021
// A public function hides a type that is private to its module.
mod sealed {
    #[derive(Clone)]
    struct Proof;

    pub fn prove() -> impl Clone {
        //            ^ hidden: sealed::Proof
        Proof
    }
}

pub use sealed::prove;

pub fn proofs() -> impl Clone {
    //             ^ hidden: Vec<impl Clone>
    vec![prove().clone()]
}
