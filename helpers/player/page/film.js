// Where the actors have films: the chosen one's pictures side by side, and under them what it is doing.

const FILMED = run.actors.some((actor) => actor.film.length);

function drawFilm({ time, actor: chosen }) {
  const actor = chosen ?? run.actors[0];
  refresh(byId("film"), [actor], () => [
    html("div.shots", {}, (actor.film[0]?.[1] ?? []).map(({ credit }) => html("figure", {}, html("img", { alt: credit }), html("figcaption", {}, credit)))),
    html("p", { id: "caption" }),
  ]);
  const [shots, doing] = [valueAt(actor.film, time) ?? [], valueAt(actor.doing, time)];
  byId("film").querySelectorAll("img").forEach((image, i) => image.getAttribute("src") === shots[i].address || (image.src = shots[i].address));
  refresh(byId("caption"), [doing], () => doing);
}
