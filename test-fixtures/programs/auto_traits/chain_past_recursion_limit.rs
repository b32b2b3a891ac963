//@ edition: 2021
// Each future of a chain takes three nested goals.
#![recursion_limit = "16"]

async fn link0() {}
async fn link1() { link0().await }
async fn link2() { link1().await }
async fn link3() { link2().await }
async fn link4() { link3().await }
async fn link5() { link4().await }
async fn link6() { link5().await }
async fn link7() { link6().await }
async fn link8() { link7().await }

fn send(_: impl Send) {}

pub fn start() {
    send(link8());
    //~ error E0275: overflow evaluating the requirement `impl Future<Output = ()>: Send`
}
