//! `match3 serve`, asked over loopback as a browser or a script would ask.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::folder::{Folder, words};

const LEVEL: &str = "rows = 5\ncolumns = 5\ncolours = 4\nrefill = 'uniform'\nswaps = 2\n";

struct Server {
    process: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_match3"));
        command.current_dir(folder.path("")).arg("serve").args(words(arguments));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address =
            BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let ["http:", "", host, token, ""] = address.split('/').collect::<Vec<_>>()[..] else {
            panic!("{address} is no address")
        };
        Self { process, host: host.into(), token: token.into() }
    }

    fn connect(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let request = request.replace("HOST", &self.host).replace("TOKEN", &self.token);
        // A server that has heard enough may close first.
        let _ = stream.write_all(request.as_bytes());
        stream
    }

    /// The status, and the whole response. `HOST` and `TOKEN` in the request stand for the server's.
    fn send(&self, request: &str) -> (u16, String) {
        let mut response = Vec::new();
        let _ = self.connect(request).read_to_end(&mut response);
        let response = String::from_utf8(response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn post(&self, route: &str, body: &str) -> (u16, String) {
        let length = body.len();
        self.send(&format!(
            "POST /TOKEN/{route} HTTP/1.1\r\nHost: HOST\r\nOrigin: http://HOST\r\n\
             Content-Length: {length}\r\n\r\n{body}"
        ))
    }

    fn get(&self, route: &str) -> (u16, String) {
        self.send(&format!("GET /TOKEN/{route} HTTP/1.1\r\nHost: HOST\r\n\r\n"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn json_in((status, response): (u16, String)) -> Value {
    assert_eq!(status, 200, "{response}");
    serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
}

#[test]
fn only_its_own_address_is_answered() {
    let folder = Folder::with(&[("level", LEVEL)]);
    let [server, other] = [(); 2].map(|()| Server::start(&folder, "--level level"));
    assert!(server.host.starts_with("127.0.0.1:") && server.host != other.host);
    assert!(server.token.len() == 32 && server.token != other.token);
    assert_eq!(server.get("").0, 200);
    let [theirs, short] = [&other.token, &server.token[..31]].map(|token| format!("/{token}/"));
    for (path, headers, status) in [
        ("/", "Host: HOST", 403),
        (&theirs, "Host: HOST", 403),
        (&short, "Host: HOST", 403),
        ("/TOKEN0/edition", "Host: HOST", 403),
        ("/TOKEN/", "Host: example.invalid", 403),
        ("/TOKEN/", "Host: 127.0.0.1", 403),
        ("/TOKEN/", "Host: HOST\r\nHost: example.invalid", 403),
        ("/TOKEN/", "Accept: */*", 403),
        ("/TOKEN/", "Host: HOST\r\nOrigin: http://example.invalid", 403),
        ("/TOKEN/", "Host: HOST\r\nOrigin: null", 403),
        ("/TOKEN/level", "Host: HOST", 404),
        ("/TOKEN/../level", "Host: HOST", 404),
    ] {
        let (found, response) = server.send(&format!("GET {path} HTTP/1.1\r\n{headers}\r\n\r\n"));
        assert_eq!(found, status, "{path} {headers}");
        assert!(!response.contains(&server.token) && !response.contains("uniform"));
    }
}

#[test]
fn an_oversized_request_is_refused_and_a_stalled_one_holds_up_no_other() {
    let server = Server::start(&Folder::with(&[]), "");
    let head = "POST /TOKEN/game HTTP/1.1\r\nHost: HOST\r\n";
    let _stalled = server.connect(&format!("{head}Content-Length: 9\r\n\r\n0,"));
    assert_eq!(server.send(&format!("{head}Content-Length: 1048577\r\n\r\n")).0, 413);
    let chunk = format!("100001\r\n{}", "\n".repeat(0x100001));
    assert_eq!(server.send(&format!("{head}Transfer-Encoding: chunked\r\n\r\n{chunk}")).0, 413);
    assert_eq!(server.send(&format!("{head}Padding: {}", "x".repeat(40_000))).0, 431);
    assert_eq!(server.post("game", "no move").0, 422);
    assert_eq!(server.post("game", &"\n".repeat(1 << 20)).0, 200);
}

#[test]
#[ignore = "waits for the server's time limit"]
fn a_stalled_request_is_hung_up_on() {
    let server = Server::start(&Folder::with(&[]), "");
    let stalled =
        ["", "GET /TOK", "POST /TOKEN/game HTTP/1.1\r\nHost: HOST\r\nContent-Length: 9\r\n\r\n"];
    for mut stream in stalled.map(|request| server.connect(request)) {
        stream.set_read_timeout(Some(std::time::Duration::from_secs(300))).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn a_levels_name_stays_text() {
    let name = "</script><img src=x>&%%data%%";
    let folder = Folder::with(&[("level", &format!("{LEVEL}name = '{name}'"))]);
    let server = Server::start(&folder, "--level level");
    let (_, page) = server.get("");
    assert!(!page.contains("<img") && page.matches("</script>").count() == 2);
    assert_eq!(page.matches("&lt;/script&gt;&lt;img src=x&gt;&amp;%%data%%").count(), 2);
    assert_eq!(json_in(server.post("game", ""))["data"]["title"], name);
    assert!(!page.contains("function isLegal"), "the page has no rules of its own");
}

#[test]
fn a_game_is_played_as_far_as_it_is_legal_on_the_last_level_that_had_no_mistake() {
    let folder = Folder::with(&[("level", LEVEL)]);
    let server = Server::start(&folder, "--level level --threads 1");
    let mut list = "# seed: 4\n".to_owned();
    for _ in 0..2 {
        list += json_in(server.post("hint", &list))["move"].as_str().unwrap();
        list += "\n";
    }
    assert_eq!(json_in(server.post("moves", &list)), json!([]));
    let played = || {
        let game = json_in(server.post("game", &format!("{list}9,8 9,9")));
        (game["data"]["moves"].as_array().unwrap().len(), game["refusal"].to_string())
    };
    assert!(matches!(played(), (2, refusal) if refusal.contains("after the game's end")));

    folder.write("level", "swops = 1");
    let mistake = json_in(server.get("edition"))["mistake"].to_string();
    assert!(mistake.contains("level: line 1: unknown key `swops`") && played().0 == 2);
    folder.write("level", &LEVEL.replace("swaps = 2", "swaps = 1"));
    assert_eq!(json_in(server.get("edition")), json!({ "number": 1, "mistake": null }));
    assert_eq!(played().0, 1);
}

#[test]
fn a_saved_game_goes_on_as_replay_has_it_under_any_seed() {
    let folder = Folder::with(&[("level", LEVEL)]);
    let first = folder.out("moves --level level --seed 3");
    folder.write("first", first.lines().next().unwrap());
    folder.out("replay --level level --seed 3 first -o saved");
    let server = Server::start(&folder, "saved --swaps 9 --seed 2");
    let legal = folder.out("moves saved");
    let boards = [2, 3].map(|seed| {
        let list = format!("# seed: {seed}\n{}", legal.lines().next().unwrap());
        folder.write("list", &list);
        folder.out("replay saved list --swaps 9 -o later");
        let served = json_in(server.post("moves", &list));
        assert_eq!(served, json!(folder.out("moves later").lines().collect::<Vec<_>>()));
        folder.json("replay saved list")["board"].take()
    });
    assert_ne!(boards[0], boards[1]);
}

#[test]
fn a_level_that_is_wrong_from_the_start_is_refused() {
    let folder = Folder::with(&[("empty", ""), ("run", "1 1 1")]);
    folder.assert_fails("serve --level empty", 2, "empty: the level file sets nothing");
    folder.assert_fails("serve run", 2, "run: ");
    folder.assert_fails("serve absent", 2, "absent: ");
}
