using UnityEngine;

// The follow camera of many tutorials. Its Lerp takes no account of the frame time.
public class CameraFollow : MonoBehaviour
{
    public Transform target;
    public Vector3 offset = new Vector3(0, 2, -10);
    [Range(0, 1)] public float smoothing = 0.125f;

    void LateUpdate()
    {
        transform.position = Vector3.Lerp(transform.position, target.position + offset, smoothing);
    }
}
