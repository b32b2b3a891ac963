//@ edition: 2021
fn spawn(_task: impl Send) {}

pub async fn crawl(site: &str, links: u8) -> usize {
    if links > 0 {
        spawn(crawl(site, links - 1));
    }
    site.len()
}
