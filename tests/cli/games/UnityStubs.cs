// As much of Unity as its logger uses, and a game of a ball in a box that prints the logger's capture.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine {
    public struct Vector2 {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static Vector2 operator +(Vector2 a, Vector2 b) => new Vector2(a.x + b.x, a.y + b.y);
        public static Vector2 operator -(Vector2 a, Vector2 b) => new Vector2(a.x - b.x, a.y - b.y);
        public static Vector2 operator *(Vector2 a, Vector2 b) => new Vector2(a.x * b.x, a.y * b.y);
        public static Vector2 operator *(Vector2 a, float b) => new Vector2(a.x * b, a.y * b);
        public static implicit operator Vector2(Vector3 v) => new Vector2(v.x, v.y);
    }
    public struct Vector3 { public float x, y, z; }
    public struct Bounds { public Vector3 size; }
    public enum FindObjectsSortMode { None }
    public enum RigidbodyType2D { Dynamic, Kinematic }
    public class WaitForFixedUpdate { }
    public static class Time { public static float fixedDeltaTime = 0.02f; }
    public static class Physics2D {
        public static Vector2 gravity = new Vector2(0, -9.81f);
        public static bool GetIgnoreLayerCollision(int one, int other) => false;
    }
    public class Object {
        public static readonly List<Object> All = new List<Object>();
        public string name;
        public Object() { All.Add(this); }
        public static implicit operator bool(Object it) => it != null;
        public static T[] FindObjectsByType<T>(FindObjectsSortMode mode) where T : Object => All.OfType<T>().ToArray();
    }
    public class GameObject { public int layer; }
    public class Transform { public Vector3 position, eulerAngles, lossyScale = new Vector3 { x = 1, y = 1 }; }
    public class Component : Object {
        public GameObject gameObject = new GameObject();
        public Transform transform = new Transform();
        public bool CompareTag(string tag) => tag == "Missile" && name == "Ball";
    }
    public class MonoBehaviour : Component { }
    public class Rigidbody2D : Component {
        public Vector2 position, velocity, linearVelocity;
        public float rotation, angularVelocity, gravityScale, mass = 1;
        public RigidbodyType2D bodyType;
    }
    public class Collider2D : Component {
        public Vector2 offset;
        public Bounds bounds;
        public Rigidbody2D attachedRigidbody;
        public bool isTrigger, isActiveAndEnabled = true;
        public float bounciness, friction;
        public int shapeCount = 1;
    }
    public class CircleCollider2D : Collider2D { public float radius; }
    public class BoxCollider2D : Collider2D { public Vector2 size; }
    public class CapsuleCollider2D : Collider2D { public Vector2 size; }
    public class EdgeCollider2D : Collider2D { public Vector2[] points; public float edgeRadius; }
    public class PolygonCollider2D : Collider2D {
        public Vector2[] points;
        public int pathCount = 1;
        public Vector2[] GetPath(int index) => points;
    }
    public class CompositeCollider2D : Collider2D {
        public int pathCount;
        public int GetPathPointCount(int index) => 0;
        public int GetPath(int index, Vector2[] points) => 0;
    }

    static class Game {
        static Vector2 V(float x, float y) => new Vector2(x, y);

        static void Main() {
            // A comma for a decimal mark must not reach the capture.
            System.Threading.Thread.CurrentThread.CurrentCulture = new System.Globalization.CultureInfo("de-DE");
            var body = new Rigidbody2D { velocity = V(7.3f, 5.1f) };
            new CircleCollider2D { name = "Ball", radius = 0.25f, bounciness = 1, attachedRigidbody = body };
            new BoxCollider2D { name = "Wall", offset = V(4.5f, 0), size = V(1, 8) };
            new CapsuleCollider2D { name = "Wall", offset = V(-4.5f, 0), size = V(1, 9) };
            new EdgeCollider2D { name = "Roof", points = new[] { V(-5, 3), V(5, 3) } };
            new PolygonCollider2D { name = "Floor", points = new[] { V(-5, -3), V(0, -4), V(5, -3) } };
            new BoxCollider2D { name = "Goal", size = V(1, 1), isTrigger = true };
            new CircleCollider2D { name = "Pocket", radius = 1, isTrigger = true };
            var logger = new UnityLogger { path = "unity.jsonl" };
            Func<string, object> call = method => typeof(UnityLogger).GetMethod(method, (System.Reflection.BindingFlags)36).Invoke(logger, null);
            var steps = (IEnumerator)call("Start");
            for (int tick = 0; tick < 1000; tick++) {
                steps.MoveNext();
                if (tick == 998) {
                    body.velocity = V(body.velocity.y, body.velocity.x);
                    logger.Jumped(body);
                }
                body.position += body.velocity * Time.fixedDeltaTime;
                if (Math.Abs(body.position.x) > 3.75f) body.velocity.x = -Math.Sign(body.position.x) * Math.Abs(body.velocity.x);
                if (Math.Abs(body.position.y) > 2.75f) body.velocity.y = -Math.Sign(body.position.y) * Math.Abs(body.velocity.y);
            }
            call("OnDestroy");
        }
    }
}
