//! Who may ask, for what, and for how long.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::site::{Call, Question, Reply};
use crate::{Error, Result};

const MOST_HEAD_BYTES: usize = 16 << 10;
const MOST_BODY_BYTES: usize = 1 << 20;
/// A connection has this long to send its one request, wait for the work, and read the answer.
const CONNECTION_TIME: Duration = Duration::from_secs(15);
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// The page can reach nothing but this server, be framed by no other, and tell none its address.
const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
         connect-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

/// A call that has been let in, and where its answer goes.
pub(super) struct Job {
    pub(super) call: Call,
    pub(super) reply: oneshot::Sender<Result<Reply>>,
}

pub(super) struct Listener {
    socket: TcpListener,
    host: String,
    token: String,
}

type Refusal = (StatusCode, String);

fn refusal(status: StatusCode, reason: &str) -> Refusal {
    (status, reason.into())
}

impl Listener {
    /// Takes a free port on loopback.
    pub(super) fn bind() -> Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .map_err(|error| Error::from(error).at("cannot listen on 127.0.0.1"))?;
        socket.set_nonblocking(true)?;
        // This is the one random number that must not come from a seed.
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| Error::input(error).at("no random token"))?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        Ok(Self { host: socket.local_addr()?.to_string(), socket, token })
    }

    pub(super) fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    /// Hands on each call that is let in. It returns only if it cannot start.
    pub(super) fn listen(self, jobs: mpsc::Sender<Job>) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let socket = tokio::net::TcpListener::from_std(self.socket.try_clone()?)?;
            let shared = Arc::new((self, jobs));
            loop {
                // Connections that hold the last file descriptors will run out of time.
                let Ok((stream, _)) = socket.accept().await else {
                    sleep(ACCEPT_PAUSE).await;
                    continue;
                };
                let shared = shared.clone();
                let service = service_fn(move |request| {
                    let shared = shared.clone();
                    async move { Ok::<_, Infallible>(respond(shared.0.ask(request, &shared.1).await)) }
                });
                let mut http = http1::Builder::new();
                http.keep_alive(false).half_close(true).max_buf_size(MOST_HEAD_BYTES);
                let connection = http.serve_connection(TokioIo::new(stream), service);
                tokio::spawn(timeout(CONNECTION_TIME, connection));
            }
        })
    }

    async fn ask(
        &self,
        request: Request<Incoming>,
        jobs: &mpsc::Sender<Job>,
    ) -> Result<Reply, Refusal> {
        let (method, route) = (request.method().clone(), self.admit(&request)?.to_owned());
        let call = match (method, route.as_str()) {
            (Method::GET, "") => Call::Page,
            (Method::GET, "edition") => Call::Edition,
            (Method::POST, "game") => Call::About(Question::Game, read(request).await?),
            (Method::POST, "moves") => Call::About(Question::Moves, read(request).await?),
            (Method::POST, "hint") => Call::About(Question::Hint, read(request).await?),
            _ => return Err(refusal(StatusCode::NOT_FOUND, "there is no such page")),
        };
        let (reply, answer) = oneshot::channel();
        let stopped = || refusal(StatusCode::SERVICE_UNAVAILABLE, "the server has stopped");
        jobs.send(Job { call, reply }).map_err(|_| stopped())?;
        let answer = answer.await.map_err(|_| stopped())?;
        answer.map_err(|error| (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()))
    }

    /// What follows the token in the path of a request that may be answered.
    fn admit<'a>(&self, request: &'a Request<Incoming>) -> Result<&'a str, Refusal> {
        let forbidden = |reason| Err(refusal(StatusCode::FORBIDDEN, reason));
        let values = |name| request.headers().get_all(name).into_iter();
        // A name that another site has pointed at this machine must not reach the server.
        if !values(header::HOST).eq([&self.host]) || request.uri().authority().is_some() {
            return forbidden("the host is wrong: open the address just as it was printed");
        } else if values(header::ORIGIN).any(|it| *it != format!("http://{}", self.host)) {
            return forbidden("the request comes from another origin");
        }
        let path = request.uri().path().trim_start_matches('/');
        let (token, route) = path.split_once('/').unwrap_or_default();
        // Every byte is compared, so the time taken tells nothing.
        let differences =
            token.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        if token.len() != self.token.len() || differences != 0 {
            return forbidden("the token is wrong: open the address just as it was printed");
        }
        Ok(route)
    }
}

async fn read(request: Request<Incoming>) -> Result<Vec<u8>, Refusal> {
    let too_large = || refusal(StatusCode::PAYLOAD_TOO_LARGE, "a request may hold at most 1 MiB");
    if request.body().size_hint().lower() > MOST_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match Limited::new(request.into_body(), MOST_BODY_BYTES).collect().await {
        Ok(body) => Ok(body.to_bytes().into()),
        Err(error) if error.is::<LengthLimitError>() => Err(too_large()),
        Err(error) => Err((StatusCode::BAD_REQUEST, error.to_string())),
    }
}

fn respond(answer: Result<Reply, Refusal>) -> Response<Full<Bytes>> {
    let (status, kind, body) = match answer {
        Ok(Reply::Page(page)) => (StatusCode::OK, "text/html; charset=utf-8", page),
        Ok(Reply::Json(value)) => (StatusCode::OK, "application/json", value.to_string().into()),
        Err((status, reason)) => (status, "text/plain; charset=utf-8", reason.into()),
    };
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([(header::CONTENT_TYPE, kind)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
