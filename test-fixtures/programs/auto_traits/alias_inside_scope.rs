//@ edition: 2021
// `Send` is asked of an alias in a function that defines it.
#![feature(type_alias_impl_trait)]

pub type Job = impl Sized;
//             ^ hidden[next]: u8

fn spawn(_job: &impl Send) {}

#[define_opaque(Job)]
pub fn job() -> Job {
    let job: Job = 1u8;
    spawn(&job);
    //~ error[old] E0283: type annotations needed: cannot satisfy `Job: Send`
    job
}
