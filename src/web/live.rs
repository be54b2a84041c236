//! Sends questions to the proxy. These are the only requests that the page ever makes to another origin.

use super::browser;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Headers, RequestInit, Response};

/// Small enough to show progress, and large enough to share logins.
pub const BATCH: usize = 8;
/// The proxy gives up on a platform well before this.
const PATIENCE_MS: u32 = 180_000;

pub struct Proxy {
    url: String,
    token: String,
}

impl Proxy {
    /// From the address that `planscope proxy` prints: its URL, `#`, and the token.
    pub fn paired(address: &str) -> Option<Self> {
        let (url, token) = address
            .trim()
            .split_once('#')
            .filter(|(url, token)| (url.starts_with("http://") || url.starts_with("https://")) && !token.is_empty())?;
        Some(Self { url: format!("{}/v1/ask", url.trim_end_matches('/')), token: token.into() })
    }

    /// The server of `planscope open --inventory`, whose token is the page's own path.
    pub fn built_in() -> Option<Self> {
        browser::embedded("proxy")?;
        Some(Self { url: "/v1/ask".into(), token: window().location().pathname().ok()?.trim_matches('/').into() })
    }

    /// The proxy's reply, or why there is none.
    pub async fn ask(&self, questions: &[&str]) -> Result<String, String> {
        let unreachable = |_| {
            "the proxy could not be reached; check that it runs, and that its --allow-origin is this page's".to_string()
        };
        let headers = Headers::new().map_err(unreachable)?;
        headers
            .set("Authorization", &format!("Bearer {}", self.token))
            .and(headers.set("Content-Type", "application/json"))
            .map_err(unreachable)?;
        let options = RequestInit::new();
        options.set_method("POST");
        options.set_headers(&headers);
        options.set_body(&format!("{{\"questions\":[{}]}}", questions.join(",")).into());
        options.set_signal(Some(&AbortSignal::timeout_with_u32(PATIENCE_MS)));
        let response: Response = JsFuture::from(window().fetch_with_str_and_init(&self.url, &options))
            .await
            .map_err(unreachable)?
            .unchecked_into();
        match response.status() {
            200 => Ok(JsFuture::from(response.text().map_err(unreachable)?)
                .await
                .map_err(unreachable)?
                .as_string()
                .unwrap_or_default()),
            401 => Err("the proxy refused the token; paste the whole address that it printed".into()),
            429 => Err("the proxy is busy; try again".into()),
            status => Err(format!("the proxy refused the questions (HTTP {status})")),
        }
    }
}
