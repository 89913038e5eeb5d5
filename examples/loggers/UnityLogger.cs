// Writes a capture of a Unity game, for `carom compare`, `fit` and `check`. Put it on any object in the scene, and tag
// each ball "Missile". It finds every Collider2D itself: a box or a circle that is a trigger is a zone, and a tilemap
// needs a CompositeCollider2D. Call Jumped when the game moves or strikes a ball itself.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;

public class UnityLogger : MonoBehaviour {
    public string path = "game.jsonl";

    // Numbered where they clash, since instance ids differ from run to run.
    readonly Dictionary<Collider2D, string> names = new Dictionary<Collider2D, string>();
    Dictionary<string, string[]> solids = new Dictionary<string, string[]>();
    readonly HashSet<Rigidbody2D> jumps = new HashSet<Rigidbody2D>();
    StreamWriter file;
    bool started;
    int layer;
    float bounciness, friction;

    static string Text(FormattableString text) => FormattableString.Invariant(text);
    static string Pair(Vector2 v) => Text($"[{v.x:R},{v.y:R}]");

    public void Jumped(Rigidbody2D ball) => jumps.Add(ball);

    IEnumerator Start() {
        file = new StreamWriter(path);
        for (int tick = 0; ; tick++) {
            Write(tick);
            yield return new WaitForFixedUpdate(); // It resumes after the step and its callbacks; FixedUpdate is before.
        }
    }

    string Name(Collider2D collider) {
        if (!names.ContainsKey(collider)) {
            string own = collider.name.Replace("\\", "/").Replace("\"", "'");
            names.Add(collider, names.ContainsValue(own) ? own + "_" + names.Count : own);
        }
        return names[collider];
    }

    // A collider's parts as a capture's keys, in its object's frame.
    static IEnumerable<string> Outlines(Collider2D collider) {
        Vector2 scale = collider.transform.lossyScale, center = collider.offset * scale;
        Func<Vector2, Vector2> sized = size => new Vector2(Math.Abs(size.x * scale.x), Math.Abs(size.y * scale.y));
        Func<IEnumerable<Vector2>, string> points = all => "\"points\":[" + string.Join(",", all.Select(p => Pair(p * scale + center))) + "]";
        var circle = collider as CircleCollider2D; var box = collider as BoxCollider2D; var capsule = collider as CapsuleCollider2D;
        var edge = collider as EdgeCollider2D; var polygon = collider as PolygonCollider2D; var composite = collider as CompositeCollider2D;
        if (circle) yield return Text($"\"center\":{Pair(center)},\"radius\":{Radius(circle):R}");
        if (box) yield return (box.isTrigger ? "" : "\"shape\":\"box\",") + $"\"center\":{Pair(center)},\"size\":{Pair(sized(box.size))}";
        if (edge) yield return Text($"\"shape\":\"chain\",{points(edge.points)},\"thickness\":{2 * edge.edgeRadius:R}");
        if (capsule) {
            Vector2 size = sized(capsule.size);
            float width = Math.Min(size.x, size.y);
            Vector2 end = new Vector2((size.x - width) / 2, (size.y - width) / 2);
            yield return Text($"\"shape\":\"wall\",\"from\":{Pair(center - end)},\"to\":{Pair(center + end)},\"thickness\":{width:R}");
        }
        for (int index = 0; polygon && index < polygon.pathCount; index++) yield return "\"shape\":\"polygon\"," + points(polygon.GetPath(index));
        for (int index = 0; composite && index < composite.pathCount; index++) {
            var loop = new Vector2[composite.GetPathPointCount(index)];
            composite.GetPath(index, loop);
            yield return "\"shape\":\"chain\",\"closed\":true," + points(loop);
        }
    }

    static float Radius(CircleCollider2D circle) =>
        circle.radius * Math.Max(Math.Abs(circle.transform.lossyScale.x), Math.Abs(circle.transform.lossyScale.y));

    void Write(int tick) {
        // Unity promises no order.
        var all = FindObjectsByType<Collider2D>(FindObjectsSortMode.None).Where(it => it.isActiveAndEnabled && it.shapeCount > 0)
            .OrderBy(it => it.name, StringComparer.Ordinal).ThenBy(it => it.transform.position.x).ThenBy(it => it.transform.position.y).ToList();
        var balls = all.Where(it => it.CompareTag("Missile") && it.attachedRigidbody).ToList();
        if (!started && balls.Count == 0) return;
        if (!started) {
            started = true; layer = balls[0].gameObject.layer; bounciness = balls[0].bounciness; friction = balls[0].friction;
            Rigidbody2D first = balls[0].attachedRigidbody;
            Vector2 gravity = Physics2D.gravity * (first.bodyType == RigidbodyType2D.Dynamic ? first.gravityScale : 0);
            string collide = Physics2D.GetIgnoreLayerCollision(layer, layer) ? "false" : "true";
            file.WriteLine(Text($"{{\"carom\":1,\"engine\":\"unity\",\"tick_rate\":{Math.Round(1 / Time.fixedDeltaTime, 3)},\"gravity\":{Pair(gravity)},")
                + Text($"\"missiles_collide\":{collide},\"missile_restitution\":{Math.Min(bounciness, 1):R},\"missile_friction\":{friction:R}") + "}");
        }
        var now = new Dictionary<string, string[]>();
        foreach (Collider2D solid in all.Except(balls).Where(it => !Physics2D.GetIgnoreLayerCollision(layer, it.gameObject.layer))) {
            if (solid.isTrigger && !(solid is BoxCollider2D || solid is CircleCollider2D)) continue;
            // Box2D takes the greater bounciness, and the geometric mean of the frictions. With none, a script bounces the ball.
            float restitution = Math.Max(bounciness, solid.bounciness);
            string material = Text($",\"friction\":{Math.Sqrt(friction * solid.friction):F4}") + (restitution > 0 ? Text($",\"restitution\":{restitution:R}") : "");
            Rigidbody2D body = solid.attachedRigidbody;
            bool isOwn = body && body.transform == solid.transform; // A transform may be interpolated, and a body is not.
            string frame = Text($"\"at\":{Pair(isOwn ? body.position : (Vector2)solid.transform.position)},\"turn\":{(isOwn ? body.rotation : solid.transform.eulerAngles.z):R}");
            int part = 0;
            foreach (string keys in Outlines(solid))
                now[Name(solid) + (part++ > 0 ? "." + part : "")] = new[] { solid.isTrigger ? "\"zone\":{" + keys + "}" : "\"reflector\":{" + keys + material + "}", frame };
        }
        Action<string> line = keys => file.WriteLine("{\"tick\":" + tick + "," + keys + "}");
        foreach (var old in solids.Where(old => !now.ContainsKey(old.Key) || now[old.Key][0] != old.Value[0])) line($"\"remove\":\"{old.Key}\"");
        foreach (var it in now) {
            if (!solids.ContainsKey(it.Key) || solids[it.Key][0] != it.Value[0]) line($"\"add\":\"{it.Key}\",{it.Value[0]},{it.Value[1]}");
            else if (solids[it.Key][1] != it.Value[1]) line($"\"move\":\"{it.Key}\",{it.Value[1]}");
        }
        solids = now;
        foreach (Collider2D ball in balls) {
            Rigidbody2D body = ball.attachedRigidbody;
#if UNITY_6000_0_OR_NEWER
            Vector2 velocity = body.linearVelocity;
#else
            Vector2 velocity = body.velocity;
#endif
            string size = ball is CircleCollider2D ? Text($"\"radius\":{Radius((CircleCollider2D)ball):R}") : "\"size\":" + Pair(ball.bounds.size);
            if (jumps.Remove(body)) size += ",\"jump\":true";
            line(Text($"\"missile\":\"{Name(ball)}\",\"pos\":{Pair(body.position)},\"vel\":{Pair(velocity)},\"spin\":{body.angularVelocity:R},\"mass\":{body.mass:R},{size}"));
        }
    }

    void OnDestroy() => file?.Dispose();
}
