#!/bin/sh
# Usage: comment.sh gitlab|github REPORT.md PAGE-URL
# Posts a report on the merge request of a CI job, as one comment that later jobs
# update. It needs curl, jq, and a token in SHADERSTAT_TOKEN.
set -eu
service=$1 report=$2 page_url=$3
marker='<!-- shaderstat -->'

api() { curl --silent --show-error --fail --header "$authorization" --header 'Content-Type: application/json' "$@"; }

case $service in
gitlab)
	authorization="PRIVATE-TOKEN: $SHADERSTAT_TOKEN"
	comments=$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes
	one_comment=$comments update=PUT
	user=$(api "$CI_API_V4_URL/user")
	author=$(printf %s "$user" | jq -r .username)
	;;
github)
	authorization="Authorization: Bearer $SHADERSTAT_TOKEN"
	comments=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$PULL_REQUEST/comments
	one_comment=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/comments update=PATCH
	author='github-actions[bot]'
	;;
*)
	echo "comment.sh: the service is gitlab or github, not $service" >&2
	exit 2
	;;
esac

# Prints the number of our comment, if there is one. Someone else's may quote the marker.
find_comment() {
	page=1
	while :; do
		list=$(api "$comments?per_page=100&page=$page") || return
		id=$(printf %s "$list" | jq --arg author "$author" --arg marker "$marker" \
			'first(.[] | select((.author.username // .user.login) == $author and (.body | startswith($marker))) | .id)')
		if [ -n "$id" ] || [ "$(printf %s "$list" | jq length)" -lt 100 ]; then
			echo "$id"
			return
		fi
		page=$((page + 1))
	done
}

# A job that made no report must not leave the last one standing.
body() {
	printf '%s\n\n' "$marker"
	if [ -s "$report" ]; then
		cat "$report"
		printf '\n[The full report, with plots and diffs](%s)\n' "$page_url"
	else
		echo '**No report:** the latest job failed before it made one.'
	fi
}

id=$(find_comment)
method=POST url=$comments
if [ -n "$id" ]; then
	method=$update url=$one_comment/$id
fi
body | jq --raw-input --slurp '{body: .}' | api --request "$method" --data-binary @- --output /dev/null "$url"
