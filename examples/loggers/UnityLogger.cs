// Logs each object tagged "Missile" for `carom check --trace`. Put it on any object in the scene.
// Unity steps 50 times a second unless told otherwise, so give the carom scene `tick_rate = 50`.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using UnityEngine;

public class UnityLogger : MonoBehaviour {
    public string path = "game.csv";

    // Numbered as they first appear, since instance ids differ from run to run.
    readonly Dictionary<GameObject, int> ids = new Dictionary<GameObject, int>();
    StreamWriter file;

    IEnumerator Start() {
        file = new StreamWriter(path);
        file.WriteLine("tick,missile,x,y,vx,vy,radius");
        for (int tick = 0; ; tick++) {
            GameObject[] missiles = GameObject.FindGameObjectsWithTag("Missile");
            Array.Sort(missiles, (a, b) => string.CompareOrdinal(a.name, b.name)); // Unity promises no order.
            foreach (GameObject missile in missiles) Write(tick, missile);
            yield return new WaitForFixedUpdate(); // It resumes after the step and its callbacks; FixedUpdate is before.
        }
    }

    void Write(int tick, GameObject missile) {
        if (!ids.ContainsKey(missile)) ids.Add(missile, ids.Count);
        Rigidbody2D body = missile.GetComponent<Rigidbody2D>();
#if UNITY_6000_0_OR_NEWER
        Vector2 p = body.position, v = body.linearVelocity;
#else
        Vector2 p = body.position, v = body.velocity;
#endif
        float radius = missile.GetComponent<CircleCollider2D>().radius * Mathf.Abs(missile.transform.lossyScale.x);
        file.WriteLine(FormattableString.Invariant($"{tick},{ids[missile]},{p.x:R},{p.y:R},{v.x:R},{v.y:R},{radius:R}"));
    }

    void OnDestroy() => file?.Dispose();
}
