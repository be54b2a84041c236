//! A server for one request per connection, with limits on size, time and concurrency that apply before anything is read.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

const LARGEST_HEAD: usize = 16 << 10;
const LARGEST_BODY: usize = 256 << 10;
const MOST_CONNECTIONS: usize = 64;
/// For a whole request to arrive, and for each write of the response.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Request {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Whether the browser thinks that it is talking to this machine, or to one of `others`. Any other name is DNS rebinding.
    pub fn has_known_host(&self, others: &[String]) -> bool {
        let authority = self.header("host").and_then(|host| host.parse::<ureq::http::uri::Authority>().ok());
        authority.is_some_and(|authority| {
            super::is_loopback(authority.host())
                || others.iter().any(|other| other.eq_ignore_ascii_case(authority.host()))
        })
    }
}

impl Response {
    pub fn new(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: vec![("Content-Type", content_type.into())], body: body.into() }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::new(status, "application/json", serde_json::json!({ "error": message }).to_string())
    }
}

/// Serves until the process ends.
pub fn serve(listener: &TcpListener, handle: impl Fn(Request) -> Response + Sync) {
    let (open, handle) = (&AtomicUsize::new(0), &handle);
    std::thread::scope(|scope| {
        for mut stream in listener.incoming().flatten() {
            if open.load(Ordering::SeqCst) >= MOST_CONNECTIONS {
                continue;
            }
            open.fetch_add(1, Ordering::SeqCst);
            scope.spawn(move || {
                let response = read(&mut stream).map_or_else(|refusal| refusal, handle);
                // The client has gone, and there is nobody to tell.
                _ = write(&mut stream, &response);
                open.fetch_sub(1, Ordering::SeqCst);
            });
        }
    });
}

fn read(stream: &mut TcpStream) -> Result<Request, Response> {
    let (deadline, mut bytes) = (Instant::now() + PATIENCE, Vec::new());
    let mut more = |bytes: &mut Vec<u8>| {
        let mut chunk = [0; 8192];
        let count = stream
            .set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))
            .and_then(|()| stream.read(&mut chunk));
        count
            .ok()
            .filter(|count| *count > 0)
            .map(|count| bytes.extend(&chunk[..count]))
            .ok_or_else(|| Response::error(408, "The request did not arrive whole."))
    };
    let (mut request, start) = loop {
        more(&mut bytes)?;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut head = httparse::Request::new(&mut headers);
        match head.parse(&bytes) {
            Ok(httparse::Status::Complete(start)) => {
                let headers = head
                    .headers
                    .iter()
                    .map(|header| (header.name.into(), String::from_utf8_lossy(header.value).into()))
                    .collect();
                break (
                    Request {
                        method: head.method.unwrap_or_default().into(),
                        path: head.path.unwrap_or_default().into(),
                        headers,
                        body: Vec::new(),
                    },
                    start,
                );
            }
            Ok(httparse::Status::Partial) if bytes.len() < LARGEST_HEAD => {}
            _ => return Err(Response::error(400, "This is not an HTTP request, or its headers are too large.")),
        }
    };
    if request.header("transfer-encoding").is_some() {
        return Err(Response::error(411, "Send the body with a Content-Length."));
    }
    let length = request
        .header("content-length")
        .map_or(Some(0), |length| length.parse().ok())
        .filter(|length| *length <= LARGEST_BODY);
    let length = length.ok_or_else(|| Response::error(413, "The request is too large."))?;
    while bytes.len() < start + length {
        more(&mut bytes)?;
    }
    request.body = bytes[start..start + length].to_vec();
    Ok(request)
}

fn write(stream: &mut TcpStream, response: &Response) -> std::io::Result<()> {
    let reason = ureq::http::StatusCode::from_u16(response.status)
        .ok()
        .and_then(|status| status.canonical_reason())
        .unwrap_or_default();
    let headers: String = response.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let fixed = "Connection: close\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n";
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.write_all(
        format!(
            "HTTP/1.1 {} {reason}\r\n{fixed}{headers}Content-Length: {}\r\n\r\n",
            response.status,
            response.body.len()
        )
        .as_bytes(),
    )?;
    stream.write_all(&response.body)?;
    // Closing with a refused body unread would reset the connection before the client has seen why.
    stream.shutdown(Shutdown::Write)?;
    stream.set_read_timeout(Some(Duration::from_millis(200)))?;
    let (until, mut chunk) = (Instant::now() + Duration::from_secs(1), [0; 8192]);
    while Instant::now() < until && stream.read(&mut chunk)? > 0 {}
    Ok(())
}
