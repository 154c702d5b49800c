package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/shaderstat/shaderstat/internal/testenv"
)

// A service is the part of GitLab's or GitHub's REST API that the examples use.
type service struct {
	example            string
	header, credential string
	comments, update   string // a path, and a pattern
	bot                string
	env                func(url string) []string
	link               string // to the page
}

var services = []service{
	{
		example: "gitlab-ci.yml", header: "PRIVATE-TOKEN", credential: "token", bot: "project_7_bot",
		comments: "/projects/7/merge_requests/3/notes", update: "PUT /projects/7/merge_requests/3/notes/{id}",
		link: "(job/artifacts/file/shaderstat.html)",
		env: func(url string) []string {
			return []string{"CI_API_V4_URL=" + url, "CI_MERGE_REQUEST_PROJECT_ID=7", "CI_MERGE_REQUEST_IID=3", "CI_JOB_URL=job"}
		},
	},
	{
		example: "github.yml", header: "Authorization", credential: "Bearer token", bot: "github-actions[bot]",
		comments: "/repos/team/game/issues/3/comments", update: "PATCH /repos/team/game/issues/comments/{id}",
		link: "(artifact)",
		env: func(url string) []string {
			return []string{"GITHUB_API_URL=" + url, "GITHUB_REPOSITORY=team/game", "PULL_REQUEST=3", "PAGE_URL=artifact", "GITHUB_STEP_SUMMARY=summary.md"}
		},
	},
}

// A note has its author as GitLab gives it, or as GitHub does.
type note struct {
	ID     int               `json:"id"`
	Body   string            `json:"body"`
	Author map[string]string `json:"author,omitempty"`
	User   map[string]string `json:"user,omitempty"`
}

// A thread is a mock of one merge request's comments.
type thread struct {
	service
	sync.Mutex
	notes []note
}

func (th *thread) add(author, body string) {
	n := note{ID: len(th.notes), Body: body, User: map[string]string{"login": author}}
	if th.example == "gitlab-ci.yml" {
		n.User, n.Author = nil, map[string]string{"username": author}
	}
	th.notes = append(th.notes, n)
}

func (th *thread) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	th.Lock()
	defer th.Unlock()
	if r.Header.Get(th.header) != th.credential {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	var sent note
	if r.Method != http.MethodGet {
		err := json.NewDecoder(r.Body).Decode(&sent)
		if err != nil || r.Header.Get("Content-Type") != "application/json" || len(sent.Body) > 65536 {
			w.WriteHeader(http.StatusUnprocessableEntity)
			return
		}
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]string{"username": th.bot})
	})
	routes.HandleFunc("GET "+th.comments, func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		page, _ := strconv.Atoi(r.FormValue("page"))
		size = min(size, 100)
		_ = json.NewEncoder(w).Encode(th.notes[min((page-1)*size, len(th.notes)):min(page*size, len(th.notes))])
	})
	routes.HandleFunc("POST "+th.comments, func(w http.ResponseWriter, _ *http.Request) {
		th.add(th.bot, sent.Body)
		w.WriteHeader(http.StatusCreated)
	})
	routes.HandleFunc(th.update, func(_ http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		th.notes[id].Body = sent.Body
	})
	routes.ServeHTTP(w, r)
}

func TestExamplesKeepOneComment(t *testing.T) {
	for _, program := range []string{"curl", "jq"} {
		_, missing := exec.LookPath(program)
		testenv.Require(t, missing)
	}
	for _, s := range services {
		t.Run(s.example, func(t *testing.T) {
			const others = 100 // a whole page
			th := &thread{service: s}
			for range others {
				th.add("reviewer", "<!-- shaderstat --> quoted")
			}
			server := httptest.NewServer(th)
			defer server.Close()

			term := newTerminal(t, 100)
			term.env = append(append(term.env, s.env(server.URL)...), "SHADERSTAT_TOKEN=token", "no_proxy=*")
			var job []string
			for _, m := range regexp.MustCompile(`(?m)^ *- (?:run: )?((?:shaderstat|sh|cat) .*)`).FindAllStringSubmatch(read(t, example(t, "gate/"+s.example)), -1) {
				job = append(job, m[1])
			}
			term.write("job.sh", strings.Join(job, "\n"))
			term.write("comment.sh", read(t, example(t, "gate/comment.sh")))
			term.write("gate.txt", "affected")
			term.write("export.sh", "shaderstat run --name main --config $1 shaders && shaderstat export main > baseline.csv")
			term.run("mv modules shaders")

			for _, step := range []struct{ prepare, want, link string }{
				{"sh export.sh default", "**No change: ", s.link},
				{"sh export.sh wave=32", "**Gate failed: ", s.link},
				{"rm baseline.csv", "**No report:", ""},
			} {
				term.run(step.prepare)
				term.run("sh job.sh")
				th.Lock()
				last, count := th.notes[len(th.notes)-1].Body, len(th.notes)
				th.Unlock()
				if count != others+1 || !strings.HasPrefix(last, "<!-- shaderstat -->\n\n"+step.want) || !strings.Contains(last, step.link) {
					t.Fatalf("after %s there are %d comments, and the last is\n%s", step.prepare, count, last)
				}
			}
			term.env = append(term.env, "SHADERSTAT_TOKEN=expired")
			if term.command("sh job.sh").Run() == nil {
				t.Error("a refused comment passed unnoticed")
			}
		})
	}
}
